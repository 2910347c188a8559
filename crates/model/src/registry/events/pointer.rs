use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::json::MAX_DEPTH;

/// A JSON Pointer (RFC 6901). The empty one is the whole value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Pointer(String);

impl Pointer {
    pub(super) fn get<'a>(&self, data: &'a Value) -> Option<&'a Value> {
        data.pointer(&self.0)
    }

    pub(super) fn get_mut<'a>(&self, data: &'a mut Value) -> Option<&'a mut Value> {
        data.pointer_mut(&self.0)
    }

    pub(super) fn depth(&self) -> usize {
        self.0.matches('/').count()
    }

    pub(super) fn take(&self, data: &mut Value) -> Option<Value> {
        let Some((parent, last)) = self.0.rsplit_once('/') else { return Some(data.take()) };
        match data.pointer_mut(parent)? {
            Value::Object(members) => members.remove(&unescaped(last)),
            Value::Array(items) => last
                .parse()
                .ok()
                .filter(|index| *index < items.len())
                .map(|index| items.remove(index)),
            _ => None,
        }
    }

    /// Writes a value, and makes the objects on the way to it.
    pub(super) fn put(&self, data: &mut Value, value: Value) -> Result<(), String> {
        let slot = self.0.split('/').skip(1).try_fold(data, |parent, key| {
            if parent.is_null() {
                *parent = json!({});
            }
            match parent {
                Value::Object(members) => {
                    Some(members.entry(unescaped(key)).or_insert(Value::Null))
                }
                Value::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
                _ => None,
            }
        });
        *slot.ok_or_else(|| format!("nothing can be written at `{}`", self.0))? = value;
        Ok(())
    }
}

fn unescaped(key: &str) -> String {
    key.replace("~1", "/").replace("~0", "~")
}

impl TryFrom<String> for Pointer {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match Self(text) {
            Self(text) if !text.is_empty() && !text.starts_with('/') => {
                let meant = text.trim_start_matches(['$', '#', '.', '/']).replace('.', "/");
                Err(format!("`{text}` is not a JSON Pointer; did you mean `/{meant}`?"))
            }
            pointer if pointer.depth() > MAX_DEPTH => {
                Err(format!("this is more than {MAX_DEPTH} levels deep"))
            }
            pointer => Ok(pointer),
        }
    }
}

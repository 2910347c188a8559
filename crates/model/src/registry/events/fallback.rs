use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Pointer;

/// Words that stand in for an event, with `{/json/pointer}` for a value from its data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct FallbackText(String);

impl FallbackText {
    /// Nothing if the data lacks a value, as a sentence with a hole could mislead.
    pub(super) fn render(&self, data: &Value) -> Option<String> {
        let mut pieces = self.0.split('{');
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let (pointer, rest) = piece.split_once('}')?;
            match data.pointer(pointer)? {
                Value::String(value) => text += value,
                value @ (Value::Number(_) | Value::Bool(_)) => text += &value.to_string(),
                _ => return None,
            }
            text += rest;
        }
        Some(text)
    }
}

impl TryFrom<String> for FallbackText {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        for piece in text.split('{').skip(1) {
            let (pointer, _) =
                piece.split_once('}').ok_or("a `{` is not closed; write a value as `{/title}`")?;
            Pointer::try_from(pointer.to_owned())?;
        }
        Ok(Self(text))
    }
}

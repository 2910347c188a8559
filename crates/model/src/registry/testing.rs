//! Small registries for tests.

use chrono::NaiveDate;
use serde_json::{Value, json};

use super::{File, Files, Validate};
use crate::{Fault, schema::Schemas};

/// A validator that knows only `required`.
pub struct Required(Vec<String>);

impl Validate for Required {
    fn compile(schema: &Value, _: &Schemas) -> Result<Self, Fault> {
        Ok(Self(serde_json::from_value(schema["required"].clone()).unwrap_or_default()))
    }

    fn misspellings(_: &Value) -> Vec<Fault> {
        Vec::new()
    }

    fn complaints(&self, data: &Value) -> Vec<String> {
        self.0.iter().filter(|key| data.get(key).is_none()).map(|key| format!("no {key}")).collect()
    }
}

pub fn day(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

impl Files {
    pub(super) fn schema(mut self, name: &str, json: Value) -> Self {
        self.schemas.push(File { path: format!("schemas/{name}.json"), text: json.to_string() });
        self
    }

    /// An iOS profile of the surface `chat`, but for the keys given.
    pub(super) fn profile(mut self, name: &str, keys: Value) -> Self {
        let mut json = json!({
            "provider": "agent", "surface": "chat", "platform": "ios",
            "min_version": "5", "capabilities": [],
        });
        json_patch::merge(&mut json, &keys);
        self.profiles.push(File { path: format!("profiles/{name}.json"), text: json.to_string() });
        self
    }
}

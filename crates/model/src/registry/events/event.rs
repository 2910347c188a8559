use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{
    Value, json,
    value::{RawValue, to_raw_value},
};

use crate::{Fault, json::syntax_fault};

/// `{eventType, contract, createdForProfile, data}`, and whatever else was stored with it. Members
/// stay as they were written, so no number is rounded on its way through.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Event(
    #[schemars(with = "serde_json::Map<String, Value>")] IndexMap<String, Box<RawValue>>,
);

impl Event {
    /// Reads `{"events": [...]}`, or the list alone.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, Fault> {
        let whole: &RawValue = serde_json::from_str(text).map_err(|error| syntax_fault(&error))?;
        let members: Option<IndexMap<String, &RawValue>> = serde_json::from_str(whole.get()).ok();
        let list = members.and_then(|members| members.get("events").copied()).unwrap_or(whole);
        let items: Vec<&RawValue> = serde_json::from_str(list.get())
            .map_err(|_| Fault::new("", r#"expected {"events": [...]}, or a list of events"#))?;
        let read = |(index, item): (usize, &RawValue)| {
            serde_json::from_str(item.get())
                .map_err(|_| Fault::new(format!("events[{index}]"), "an event must be an object"))
        };
        items.into_iter().enumerate().map(read).collect()
    }

    /// The contract that it names. One that is not text counts too, and no profile has it.
    pub fn contract(&self) -> Option<String> {
        let written = self.0.get("contract")?.get();
        let contract = serde_json::from_str(written).unwrap_or_else(|_| Some(written.to_owned()));
        contract.filter(|name| !name.is_empty())
    }

    pub(super) fn data(&self) -> Result<Value, String> {
        let written = self.0.get("data").map_or("null", |data| data.get());
        serde_json::from_str(written).map_err(|error| format!("cannot be read: {error}"))
    }

    pub(super) fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.0.get(key)?.get()).ok()
    }

    pub(super) fn with(mut self, key: &str, value: &impl Serialize) -> Self {
        self.0.insert(key.to_owned(), to_raw_value(value).expect("the value has a JSON form"));
        self
    }

    /// A text event in this one's place, with its id, its time and the like.
    pub(super) fn into_text(mut self, text: &str) -> Self {
        self.0.shift_remove("contract");
        self.with("eventType", &"text").with("data", &json!({"text": text}))
    }
}

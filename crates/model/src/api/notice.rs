use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A line for the client to print.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Notice {
    #[serde(rename = "type")]
    pub level: Level,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Info,
    Success,
    Warning,
    Error,
}

impl Level {
    pub fn says(self, text: impl Into<String>) -> Notice {
        Notice { level: self, text: text.into() }
    }
}

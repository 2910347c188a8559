use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One verification of one contract by one provider version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// Later runs have higher ids.
    pub id: i64,
    pub outcome: Outcome,
    pub method: Method,
    pub at: DateTime<Utc>,
}

impl Run {
    /// Of the runs of one pair the highest counts: the latest live one, or else the latest static one.
    pub fn rank(&self) -> (bool, i64) {
        (self.method == Method::Live, self.id)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    /// Nothing failed, but not everything was checked.
    Partial,
    /// What is stored is none of the above.
    Unreadable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Against the running provider.
    Live,
    /// Against the provider's OpenAPI document.
    Static,
}

impl Outcome {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Partial => "partial",
            Self::Unreadable => "unreadable",
        }
    }
}

impl From<String> for Outcome {
    fn from(word: String) -> Self {
        let known =
            [Self::Passed, Self::Failed, Self::Partial].into_iter().find(|it| it.word() == word);
        known.unwrap_or(Self::Unreadable)
    }
}

/// From whether it is static, which is how it is stored.
impl From<bool> for Method {
    fn from(is_static: bool) -> Self {
        if is_static { Self::Static } else { Self::Live }
    }
}

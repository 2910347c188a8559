use serde::{Deserialize, Serialize};

use crate::Fault;

/// How a verification ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    /// Nothing failed, but some cases were skipped. It is no evidence either way.
    Partial,
}

impl Outcome {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Partial => "partial",
        }
    }
}

impl TryFrom<String> for Outcome {
    type Error = Fault;

    fn try_from(word: String) -> Result<Self, Fault> {
        let all = [Self::Passed, Self::Failed, Self::Partial];
        let known = all.into_iter().find(|outcome| outcome.word() == word);
        known.ok_or_else(|| Fault::new("", format!("`{word}` is not an outcome")))
    }
}

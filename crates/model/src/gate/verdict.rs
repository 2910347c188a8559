use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Yes,
    No,
    Unknown,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Yes => "yes",
            Self::No => "no",
            Self::Unknown => "unknown",
        }
    }

    /// As Pact clients read it.
    pub fn deployable(self) -> Option<bool> {
        (self != Self::Unknown).then_some(self == Self::Yes)
    }
}

/// How many required pairs say yes, no and unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    pub success: usize,
    pub failed: usize,
    pub unknown: usize,
}

impl Tally {
    pub fn count(&mut self, verdict: Verdict) {
        match verdict {
            Verdict::Yes => self.success += 1,
            Verdict::No => self.failed += 1,
            Verdict::Unknown => self.unknown += 1,
        }
    }

    /// Yes only when nothing failed, nothing lacks evidence and nothing else stands against it.
    pub fn verdict(&self, objections: &[String]) -> Verdict {
        match (self, objections) {
            (Self { failed: 1.., .. }, _) | (_, [_, ..]) => Verdict::No,
            (Self { unknown: 1.., .. }, _) => Verdict::Unknown,
            _ => Verdict::Yes,
        }
    }
}

use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::ContractKind;

/// One thing that the gate requires: a pass of this contract by this provider version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row<'a> {
    pub consumer: &'a str,
    pub consumer_version: &'a str,
    pub kind: ContractKind,
    pub provider: &'a str,
    /// `None` if no version of the provider is where the consumer is going.
    pub provider_version: Option<&'a str>,
    /// How the latest verification ended, if there was one.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Yes,
    No,
    Unknown,
}

impl Row<'_> {
    pub fn verdict(&self) -> Verdict {
        match self.outcome {
            Some(Outcome::Passed) => Verdict::Yes,
            Some(Outcome::Failed) => Verdict::No,
            Some(Outcome::Partial) | None => Verdict::Unknown,
        }
    }
}

/// How many rows say yes, no and unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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

    /// Yes only when nothing failed and nothing lacks evidence.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self { failed: 1.., .. } => Verdict::No,
            Self { unknown: 1.., .. } => Verdict::Unknown,
            _ => Verdict::Yes,
        }
    }
}

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Fault;

/// A consumer version may hold one contract of each kind with a provider.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum ContractKind {
    #[default]
    Pact,
    Fixtures,
}

impl ContractKind {
    pub const ALL: [Self; 2] = [Self::Pact, Self::Fixtures];

    /// What JSON and the database call this kind.
    pub fn word(self) -> &'static str {
        match self {
            Self::Pact => "pact",
            Self::Fixtures => "fixtures",
        }
    }

    /// What messages call a contract of this kind.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Pact => "pact",
            Self::Fixtures => "fixture set",
        }
    }
}

impl TryFrom<String> for ContractKind {
    type Error = Fault;

    fn try_from(word: String) -> Result<Self, Fault> {
        let known = Self::ALL.into_iter().find(|kind| kind.word() == word);
        known.ok_or_else(|| Fault::new("", format!("`{word}` is not a kind of contract")))
    }
}

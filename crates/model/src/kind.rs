use serde::{Deserialize, Serialize};

/// A consumer version may hold one contract of each kind with a provider.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum ContractKind {
    #[default]
    Pact,
    Fixtures,
}

impl ContractKind {
    /// What messages call a contract of this kind.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Pact => "pact",
            Self::Fixtures => "fixture set",
        }
    }
}

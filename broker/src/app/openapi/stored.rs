//! Reads what is stored into the forms that can be compared.

use contract_compat::openapi::Contract;
use contract_model::{ContractKind, fixture::PinnedFixtures, pact::Pact};
use serde::de::DeserializeOwned;

use crate::{
    app::publishing,
    error::{Error, Result},
};

pub enum Parsed<'a> {
    Pact(Pact<'a>),
    Fixtures(PinnedFixtures),
}

impl<'a> Parsed<'a> {
    pub fn new(kind: ContractKind, text: &'a str) -> Result<Self> {
        Ok(match kind {
            ContractKind::Pact => Self::Pact(Pact::parse(text)?),
            ContractKind::Fixtures => Self::Fixtures(publishing::fixtures(text)?),
        })
    }

    pub fn contract(&self) -> Contract<'_> {
        match self {
            Self::Pact(pact) => Contract::Pact(pact),
            Self::Fixtures(fixtures) => Contract::Fixtures(fixtures),
        }
    }
}

pub fn json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::Internal(format!("stored JSON: {error}")))
}

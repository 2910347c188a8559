//! The provider states that consumers' contracts rely on.

use std::collections::{BTreeMap, BTreeSet};

use contract_model::{ContractKind, json::Json, pact::Pact};
use contract_store::Db;

use super::{Request, select};
use crate::{app::pick::Pick, error::Result};

/// A state's name and its parameters as JSON, with the consumers that use it.
pub type States = BTreeMap<(String, Option<String>), BTreeSet<String>>;

pub fn of_provider(db: &mut Db, provider: &str, pick: Pick) -> Result<States> {
    let request = Request {
        selectors: vec![pick.into()],
        kinds: vec![ContractKind::Pact],
        ..Request::default()
    };
    let mut states = States::new();
    for selected in select(db, provider, &request)? {
        let document = db.document(selected.content.id)?;
        for interaction in &Pact::parse(&document)?.interactions {
            for (name, parameters) in interaction.states() {
                let state = (name.to_owned(), parameters.map(Json::canonical));
                states.entry(state).or_default().insert(selected.pair.consumer.clone());
            }
        }
    }
    Ok(states)
}

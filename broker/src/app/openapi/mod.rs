//! Verification without running the provider.
//!
//! A provider version publishes its OpenAPI document (`documents`). Each change says which documents
//! and contracts may now meet (`relevance`). Every such pair gets a static result (`results`) from
//! its `comparison`, which is made at once if that is quick, and is otherwise left to the `backlog`.

pub mod backlog;
mod comparison;
pub mod documents;
pub mod on_demand;
mod relevance;
mod results;
mod stored;
pub mod usage;

use contract_store::{Db, Id};
use itertools::Itertools;

use super::{events::Event, standing};
use crate::error::Result;

pub fn on(db: &mut Db, event: &Event) -> Result<()> {
    if !db.features()?.openapi {
        return Ok(());
    }
    match event {
        Event::Published(published) => {
            let documents = relevance::documents(db, published.pair.provider_id)?;
            results::require(db, &documents, &[published.publication.content])
        }
        Event::Joined(member) => meet_partners(db, member.of.application_id, &[member.version_id]),
        Event::Changed(application) => {
            let standing = standing::versions(db, &[*application])?;
            meet_partners(db, *application, &standing)
        }
        _ => Ok(()),
    }
}

/// Compares these versions with the other side, both as providers and as consumers.
fn meet_partners(db: &mut Db, application: Id, versions: &[Id]) -> Result<()> {
    let documents = db.provider_contracts(versions)?;
    if !documents.is_empty() {
        let contracts = relevance::contracts(db, application)?;
        results::require(db, &documents, &contracts.iter().map(|it| it.content).collect_vec())?;
    }
    let contents = db.publications_of(versions)?.into_iter().map(|it| it.content);
    let contents = contents.unique_by(|it| it.id).into_group_map_by(|it| it.integration_id);
    for pair in db.integrations_of_consumer(application)? {
        if let Some(contents) = contents.get(&pair.id) {
            let documents = relevance::documents(db, pair.provider_id)?;
            results::require(db, &documents, contents)?;
        }
    }
    Ok(())
}

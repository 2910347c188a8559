//! The documents and contracts that are likely to meet. Their number does not grow with history.

use contract_model::ContractKind;
use contract_store::{Among, Db, Id, Publication, Window, openapi::ProviderContract};
use itertools::Itertools;

use crate::{
    app::{registry, standing},
    error::Result,
};

/// How many of an application's newest versions count, wherever they are.
const RECENT: i64 = 10;

pub fn documents(db: &mut Db, provider: Id) -> Result<Vec<ProviderContract>> {
    let recent = db.newest_provider_contracts(provider, RECENT)?;
    if recent.len() < RECENT as usize {
        return Ok(recent);
    }
    let standing = standing::versions(db, &[provider])?;
    let all = db.provider_contracts(&standing)?.into_iter().chain(recent);
    Ok(all.unique_by(|it| it.version_id).collect())
}

/// One publication of each content, newest first.
pub fn contracts(db: &mut Db, provider: Id) -> Result<Vec<Publication>> {
    let pairs = db.integrations_of_provider(provider)?;
    let standing =
        standing::versions(db, &pairs.iter().map(|pair| pair.consumer_id).collect_vec())?;
    let mut all = db.publications_for(provider, &standing)?;
    all.append(&mut registry::required_of(db, provider)?);
    for (pair, kind) in pairs.iter().cartesian_product(ContractKind::ALL) {
        all.append(&mut db.publications(pair.id, kind, Among::All, Window::first(RECENT))?);
    }
    all.sort_by_key(|it| -it.version_id);
    Ok(all.into_iter().unique_by(|it| it.content.id).collect())
}

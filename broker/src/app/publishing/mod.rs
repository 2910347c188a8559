//! Publishing a consumer version's contracts.

mod batch;
mod contract;

pub use batch::Batch;
pub use contract::{Contract, differences, fixtures};
use contract_model::api::publish::Change;
use contract_store::{Application, Content, Db, Id, Integration, Publication, RefKind, Version};

use super::{
    Level, Notice, applications, contracts::Found, deliveries, events::Event, refs, versions,
};
use crate::error::{Error, Result};

/// The build that made the contracts.
#[derive(Clone, Default)]
pub struct Build {
    pub version: String,
    pub branch: Option<String>,
    pub tags: Vec<String>,
    pub url: Option<String>,
    pub commit: Option<String>,
}

impl Build {
    pub fn advice(&self) -> Option<Notice> {
        let text = "This version has no branch, so providers that verify by branch will not see it. Pass --branch.";
        (self.branch.is_none() && self.tags.is_empty()).then(|| Level::Info.says(text))
    }
}

/// What to do when the version already has other content for the same provider.
#[derive(Clone, Copy, PartialEq)]
pub enum OnConflict {
    Refuse,
    Merge,
}

pub struct Published {
    pub pair: Integration,
    pub publication: Publication,
    pub change: Change,
}

/// Publishes one consumer's contracts.
pub fn publish(
    db: &mut Db,
    consumer: &str,
    build: &Build,
    contracts: Vec<(Contract, OnConflict)>,
) -> Result<Vec<Published>> {
    let mut consumer = applications::ensure(db, consumer)?;
    let mut saved = versions::ensure(db, consumer.id, &build.version)?;
    if build.url.is_some() && build.url != saved.value.build_url {
        db.set_build_url(&mut saved.value, build.url.clone())?;
    }
    let version = &saved.value;
    if let Some(commit) = &build.commit {
        deliveries::set_commit(db, version, commit)?;
    }
    let branch = build.branch.iter().map(|name| (RefKind::Branch, name.as_str()));
    let tags = build.tags.iter().map(|name| (RefKind::Tag, name.as_str()));
    refs::join(db, &mut consumer, &saved, branch.chain(tags))?;
    let known = if saved.is_new { Vec::new() } else { db.publications_of(&[version.id])? };
    let each = contracts.into_iter().map(|(contract, on_conflict)| {
        let (pair, content) = integration(db, &consumer, &contract)?;
        let is_same_slot = |old: &&Publication| {
            (old.content.integration_id, old.content.kind) == (pair.id, contract.kind)
        };
        let (publication, change) = match known.iter().find(is_same_slot) {
            Some(old) => republish(db, version, old, &contract, on_conflict)?,
            None => store(db, pair.id, version, &contract, content)?,
        };
        let published = Published { pair, publication, change };
        db.note(format!("{} {} with {}", consumer.name, version.number, published.pair.provider));
        Event::Published(&published).happened(db)?;
        Ok(published)
    });
    each.collect()
}

/// Publishes a lone contract. Gives it back as stored, and whether the version had none before.
pub fn publish_one(
    db: &mut Db,
    version: String,
    contract: Contract,
    on_conflict: OnConflict,
) -> Result<(Found, String, bool)> {
    let (consumer, build) = (contract.consumer.clone(), Build { version, ..Build::default() });
    let Published { pair, publication, change } =
        publish(db, &consumer, &build, vec![(contract, on_conflict)])?.remove(0);
    let document = db.document(publication.content.id)?;
    let is_new = matches!(change, Change::NewContent | Change::KnownContent);
    Ok((Found { pair, publication, others: Vec::new() }, document, is_new))
}

/// With the contract's content, if it is known.
fn integration(
    db: &mut Db,
    consumer: &Application,
    contract: &Contract,
) -> Result<(Integration, Option<Content>)> {
    if let Some(known) = db.integration_with(&consumer.name, &contract.provider, contract.digest)? {
        return Ok(known);
    }
    let provider = applications::ensure(db, &contract.provider)?;
    Ok((db.create_integration(consumer, &provider)?, None))
}

fn store(
    db: &mut Db,
    integration: Id,
    version: &Version,
    contract: &Contract,
    known: Option<Content>,
) -> Result<(Publication, Change)> {
    let Contract { kind, digest, document, .. } = contract;
    let (content, change) = match known {
        Some(content) => (content, Change::KnownContent),
        None => (db.create_content(integration, *kind, *digest, document)?, Change::NewContent),
    };
    Ok((db.publish(version, content)?, change))
}

fn republish(
    db: &mut Db,
    version: &Version,
    old: &Publication,
    new: &Contract,
    on_conflict: OnConflict,
) -> Result<(Publication, Change)> {
    if old.content.digest == new.digest {
        return Ok((old.clone(), Change::Unchanged));
    }
    let stored = db.document(old.content.id)?;
    if on_conflict == OnConflict::Refuse {
        return Err(new.differs_from(&stored, &version.number)?);
    }
    let merged = new.merged_into(&stored, &version.number)?;
    if merged.digest == old.content.digest {
        return Ok((old.clone(), Change::Unchanged));
    }
    if !db.live_environments(&[version.id])?.is_empty() {
        return Err(Error::Conflict(format!(
            "{} cannot grow, as that version is deployed or released. Publish a new version.",
            new.title(&version.number)
        )));
    }
    let integration = old.content.integration_id;
    let known = db.content(integration, merged.digest)?;
    db.delete_publication(old)?;
    Ok((store(db, integration, version, &merged, known)?.0, Change::Merged))
}

impl Published {
    pub fn notice(&self) -> Notice {
        let Self { pair: Integration { consumer, provider, .. }, publication, change } = self;
        let what = format!(
            "the {} of {consumer} {} with {provider}",
            publication.content.kind.noun(),
            publication.version
        );
        Level::Success.says(match change {
            Change::NewContent => {
                format!("Published {what}. Its content is new, so {provider} must verify it.")
            }
            Change::KnownContent => {
                format!("Published {what}. Its content is known, so earlier results count.")
            }
            Change::Merged => format!("Merged into {what}."),
            Change::Unchanged => format!("Already had {what}."),
        })
    }
}

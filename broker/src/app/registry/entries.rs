//! What is on record about schemas and profiles.

use std::collections::BTreeMap;

use contract_model::{
    Digest,
    registry::{
        Evidence, Missing, Profile,
        answers::{CandidateHeader, DatedChange, Entry, RequiredFixtures, Revision},
    },
    schema::SchemaName,
};
use contract_store::Db;
use itertools::Itertools;

use super::{evidence::Provider, required, snapshot};
use crate::error::{OrNotFound, Result};

pub fn show(db: &mut Db, name: &str) -> Result<Entry> {
    let registry = &snapshot::current(db)?.registry;
    let (kind, lifecycle) =
        registry.find(name).or_not_found(|| format!("The schema or profile `{name}`"))?;
    let changes = db.registry_changes(name)?.into_iter();
    let mut entry = Entry {
        name: name.to_owned(),
        kind,
        lifecycle: lifecycle.clone(),
        missing: Vec::new(),
        required: Vec::new(),
        revisions: name.parse().map_or(Ok(Vec::new()), |name| revisions(db, &name))?,
        changes: changes
            .map(|it| DatedChange { at: it.at.utc(), transition: it.change.transition })
            .collect(),
    };
    if let Some(profile) = registry.profiles.get(name) {
        (entry.missing, entry.required) = (missing(db, profile)?, required_by(db, profile)?);
    }
    Ok(entry)
}

fn revisions(db: &mut Db, name: &SchemaName) -> Result<Vec<Revision>> {
    let all = db.revisions(name)?.into_iter().filter_map(|mut revision| {
        let content = revision.schemas.remove(name)?;
        Some(Revision { digest: Digest::of_json(&content), at: revision.at.utc(), content })
    });
    Ok(all.dedup_by(|a, b| a.digest == b.digest).collect())
}

fn missing(db: &mut Db, profile: &Profile) -> Result<Vec<Missing>> {
    let mut evidence = Evidence::default();
    if let Some(provider) = Provider::find(db, &profile.provider)? {
        let sets = provider.sets(db, profile)?;
        evidence = provider.evidence(db, profile, &sets)?;
    }
    Ok(profile.enablement(&evidence).map(|it| it.missing).unwrap_or_default())
}

fn required_by(db: &mut Db, profile: &Profile) -> Result<Vec<RequiredFixtures>> {
    let Some(provider) = db.application(&profile.provider)? else { return Ok(Vec::new()) };
    let pairs = db.integrations_of_provider(provider.id)?;
    let mut all = Vec::new();
    for required in db.requirements_of_provider(provider.id)? {
        let pair = pairs.iter().find(|pair| pair.consumer_id == required.consumer_id);
        let Some(pair) = pair.filter(|_| required.profile == profile.name) else { continue };
        let publication = required::publication(db, required.content_id)?;
        all.push(RequiredFixtures {
            consumer: pair.consumer.clone(),
            version: publication.version,
            digest: publication.content.digest,
        });
    }
    Ok(all)
}

/// The headers that reach waiting profiles. They are for verifiers alone.
pub fn candidates(db: &mut Db) -> Result<BTreeMap<String, CandidateHeader>> {
    let Some(head) = db.registry_head()? else { return Ok(BTreeMap::new()) };
    let stored = snapshot::current(db)?;
    let waiting = stored.registry.live_profiles().filter(|profile| profile.candidate.is_some());
    let headers = waiting.filter_map(|profile| {
        let value = profile.candidate_header(&head.secret)?;
        Some((profile.name.clone(), CandidateHeader { pinned: profile.pinned().digest(), value }))
    });
    Ok(headers.collect())
}

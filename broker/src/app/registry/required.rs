//! The fixtures that profiles ask of their providers.

use contract_model::registry::Profile;
use contract_store::{
    Application, Content, Db, Id, Integration, Publication, Window, registry::Requirement,
};
use itertools::Itertools;

use super::{
    evidence::{Provider, pins},
    snapshot,
};
use crate::{
    app::{deliveries, events::Event},
    error::{Error, Result},
};

/// The fixtures that live profiles require of a provider, whoever is deployed.
pub fn required_of(db: &mut Db, provider: Id) -> Result<Vec<Publication>> {
    db.required_contents(provider)?.into_iter().map(|content| publication(db, content)).collect()
}

pub(super) fn publication(db: &mut Db, content: Id) -> Result<Publication> {
    let missing = || Error::Internal(format!("the required content {content} is not published"));
    newest_with(db, content)?.ok_or_else(missing)
}

fn newest_with(db: &mut Db, content: Id) -> Result<Option<Publication>> {
    Ok(db.publications_with(content, Window::first(1))?.pop())
}

/// Fixtures that a provider's build verifies for a profile's sake.
pub struct ForProfile {
    pub publication: Publication,
    pub profile: String,
    /// Otherwise the profile only waits for them.
    pub is_required: bool,
}

pub fn to_verify(db: &mut Db, provider: &Application) -> Result<Vec<ForProfile>> {
    let stored = snapshot::current(db)?;
    let is_served = |profile: &&Profile| profile.provider == provider.name;
    let profiles = stored.registry.live_profiles().filter(is_served).collect_vec();
    if profiles.is_empty() {
        return Ok(Vec::new());
    }
    let mut all = Vec::new();
    let mut waiting = profiles.into_iter().filter(|it| it.candidate.is_some()).collect_vec();
    let required = db.requirements_of_provider(provider.id)?.into_iter();
    for (content, profiles) in required.map(|it| (it.content_id, it.profile)).into_group_map() {
        let publication = publication(db, content)?;
        if !stored.registry.is_current(&pins(db, content)?) {
            waiting.extend(profiles.iter().filter_map(|name| stored.registry.profiles.get(name)));
        }
        all.extend(profiles.into_iter().map(|profile| ForProfile {
            publication: publication.clone(),
            profile,
            is_required: true,
        }));
    }
    let provider = Provider::of(db, provider.id)?;
    for profile in waiting.into_iter().unique_by(|profile| &profile.name) {
        all.extend(provider.sets(db, profile)?.into_iter().map(|set| ForProfile {
            publication: set.publication,
            profile: profile.name.clone(),
            is_required: false,
        }));
    }
    Ok(all)
}

/// Refuses, and so undoes, a deletion that took the last copy of a required set.
pub(super) fn protect(db: &mut Db, requirements: Vec<Requirement>) -> Result<()> {
    for required in requirements.into_iter().unique_by(|it| it.content_id) {
        if newest_with(db, required.content_id)?.is_none() {
            return Err(Error::Conflict(format!(
                "This would delete the fixtures that the profile `{}` requires of its provider. \
                 Retire the profile first.",
                required.profile
            )));
        }
    }
    Ok(())
}

/// A merge replaces a version's set with one that holds all of it.
pub(super) fn follow_merge(db: &mut Db, pair: &Integration, merged: Content) -> Result<()> {
    for required in db.requirements_of_consumer(pair.consumer_id)? {
        if newest_with(db, required.content_id)?.is_none() {
            db.require(&Requirement { content_id: merged.id, ..required })?;
            deliveries::on(db, &Event::Changed(pair.provider_id))?;
        }
    }
    Ok(())
}

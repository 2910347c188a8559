//! The fixtures that name a profile, and how its provider has fared with them.

use std::collections::BTreeSet;

use contract_model::{
    gate::Outcome,
    registry::{Evidence, FixtureEvidence, LiveVersion, Pin, Profile},
};
use contract_store::{Db, Id, Integration, Publication, RefKind, Version, registry::Requirement};
use itertools::Itertools;

use super::is_fixtures;
use crate::{
    app::{gate, placements},
    error::Result,
};

/// A consumer's current fixtures for a profile.
pub struct Set {
    pub pair: Integration,
    pub publication: Publication,
    pub pins: Vec<Pin>,
}

/// An application that profiles name as their provider.
pub struct Provider {
    pub id: Id,
    pairs: Vec<Integration>,
    /// What is live in an environment flagged `production`, with that environment's name.
    production: Vec<(Version, String)>,
}

impl Provider {
    pub fn find(db: &mut Db, name: &str) -> Result<Option<Self>> {
        db.application(name)?.map(|application| Self::of(db, application.id)).transpose()
    }

    pub fn of(db: &mut Db, id: Id) -> Result<Self> {
        let live = db.live_placements(&[id])?;
        let production = (placements::with_environments(db, live)?.into_iter())
            .filter(|(_, environment)| environment.details.production)
            .map(|(placement, environment)| (placement.version, environment.details.name))
            .unique_by(|(version, environment)| (version.id, environment.clone()));
        Ok(Self { id, pairs: db.integrations_of_provider(id)?, production: production.collect() })
    }

    /// For each consumer that has pinned the profile as it is now declared: the set at the head of
    /// its main branch if that one has, and else the newest that has.
    pub fn sets(&self, db: &mut Db, profile: &Profile) -> Result<Vec<Set>> {
        let digest = profile.pinned().digest();
        let mut sets = Vec::new();
        for (integration, newest) in db.newest_pinning(&profile.name, digest)? {
            let Some(pair) = self.pairs.iter().find(|pair| pair.id == integration) else {
                continue;
            };
            let heads = db.main_heads(&[pair.consumer_id], RefKind::Branch)?;
            for version in heads.iter().map(|head| head.id).chain([newest]) {
                let mut published = db.publications_for(self.id, &[version])?.into_iter();
                let Some(publication) = published.find(|it| is_fixtures(&it.content)) else {
                    continue;
                };
                let pins = pins(db, publication.content.id)?;
                if pins.iter().any(|pin| pin.name == profile.name && pin.digest == digest) {
                    sets.push(Set { pair: pair.clone(), publication, pins });
                    break;
                }
            }
        }
        Ok(sets)
    }

    pub fn evidence(&self, db: &mut Db, profile: &Profile, sets: &[Set]) -> Result<Evidence> {
        let mut fixtures = Vec::new();
        for set in sets {
            let pin = set.pins.iter().find(|pin| pin.name == profile.name);
            let (passed, failed) = self.results(db, set)?;
            fixtures.push(FixtureEvidence {
                consumer: set.pair.consumer.clone(),
                digest: set.publication.content.digest,
                revision: profile.revision(),
                shows: pin.and_then(Pin::shows).cloned().unwrap_or_default(),
                passed,
                failed,
            });
        }
        let production = self.production.iter().map(|(version, environment)| LiveVersion {
            version: version.number.clone(),
            environment: environment.clone(),
        });
        Ok(Evidence { fixtures, production: production.collect() })
    }

    /// Whether every version in production has passed the set.
    pub fn has_passed(&self, db: &mut Db, set: &Set) -> Result<bool> {
        let (passed, _) = self.results(db, set)?;
        Ok(self.production.iter().all(|(version, _)| passed.contains(&version.number)))
    }

    /// The versions in production that have passed the set, and those that have failed it.
    fn results(&self, db: &mut Db, set: &Set) -> Result<(BTreeSet<String>, BTreeSet<String>)> {
        let content = set.publication.content;
        let (mut passed, mut failed) = (BTreeSet::new(), BTreeSet::new());
        for (version, _) in &self.production {
            if gate::has_passed(db, content.id, version.id)? {
                passed.insert(version.number.clone());
                continue;
            }
            let results = db.results_of_pairs(&[(content.id, version.id)])?;
            if results.iter().max_by_key(|it| it.id).is_some_and(|it| it.outcome == Outcome::Failed)
            {
                failed.insert(version.number.clone());
            }
        }
        Ok((passed, failed))
    }
}

impl Set {
    pub fn required_by(&self, profile: &str) -> Requirement {
        Requirement {
            profile: profile.to_owned(),
            consumer_id: self.pair.consumer_id,
            provider_id: self.pair.provider_id,
            content_id: self.publication.content.id,
        }
    }
}

pub fn pins(db: &mut Db, content: Id) -> Result<Vec<Pin>> {
    Ok(db.pins(&[content])?.into_iter().map(|(_, pin)| pin).collect())
}

//! Who still uses a schema or profile.

use chrono::{Days, NaiveDate};
use contract_model::registry::{
    Dependant, Observation, RECENT_DAYS, Reason, Registry, Retirement, Role, Tally, Usage,
};
use contract_store::{Db, Id};
use itertools::Itertools;

use super::{evidence::pins, snapshot, today};
use crate::{
    app::placements,
    error::{Error, Result},
};

pub fn retirement(db: &mut Db, name: &str) -> Result<Retirement> {
    let registry = &snapshot::current(db)?.registry;
    let traffic = recent_traffic(db)?;
    let usage = usage(db, registry, &traffic, name)?;
    let unknown = || Error::invalid("", registry.unknown(name));
    registry.retirement(name, &usage, today(db)).ok_or_else(unknown)
}

pub fn recent_traffic(db: &mut Db) -> Result<Vec<(NaiveDate, Tally)>> {
    Ok(db.traffic_since(today(db) - Days::new(RECENT_DAYS))?)
}

pub fn usage(
    db: &mut Db,
    registry: &Registry,
    traffic: &[(NaiveDate, Tally)],
    name: &str,
) -> Result<Usage> {
    let mut consumers = Vec::new();
    for (content, dependants) in live_consumers(db, name)? {
        if pins(db, content)?.iter().any(|pin| pin.name == name && pin.role != Role::Allowed) {
            consumers.extend(dependants);
        }
    }
    let schema = name.parse().ok();
    let is_use = |seen: &Observation| {
        let profile = registry.profiles.get(&seen.resolved_profile).zip(schema.as_ref());
        let has_it = profile.is_some_and(|(profile, name)| profile.capabilities.contains(name));
        let is_client = seen.reason != Reason::Candidate && seen.unsupported_contract.is_none();
        is_client && (has_it || seen.resolved_profile == name)
    };
    let resolutions = traffic.iter().map(|(day, tally)| {
        (*day, tally.counts().filter(|(seen, _)| is_use(seen)).map(|(_, times)| times).sum())
    });
    Ok(Usage { consumers, resolutions: resolutions.collect() })
}

/// The contents that pinned a name, each with the deployed or released versions that have it.
pub fn live_consumers(db: &mut Db, name: &str) -> Result<Vec<(Id, Vec<Dependant>)>> {
    let by_content =
        db.live_pinning(name)?.into_iter().map(|(version, content)| (content, version));
    let mut all = Vec::new();
    for (content, mut versions) in by_content.into_group_map().into_iter().sorted() {
        versions.sort_unstable();
        let mut live = db.placements_of(&versions)?;
        live.retain(|placement| placement.ended_at.is_none());
        let dependants = (placements::with_environments(db, live)?.into_iter())
            .unique_by(|(placement, environment)| (placement.version.id, environment.id))
            .map(|(placement, environment)| Dependant {
                consumer: placement.application,
                version: placement.version.number,
                environment: environment.details.name,
            });
        all.push((content, dependants.collect()));
    }
    Ok(all)
}

//! Schemas and profiles, with who uses them.

use std::sync::Arc;

use chrono::{Days, NaiveDate};
use contract_model::{
    registry::{
        Dependant, Lifecycle, RECENT_DAYS, Registry, Retirement, Status, Tally, answers::Entry,
    },
    schema::Schemas,
};
use contract_store::{Db, Window};
use itertools::Itertools;

use crate::{
    app::{
        Page,
        publishing::fixtures,
        registry::{
            entries,
            snapshot::{self, Snapshot},
            usage,
        },
    },
    error::{OrNotFound, Result},
};

pub(super) fn lifecycles(registry: &Registry) -> impl Iterator<Item = (String, &Lifecycle)> {
    let schemas = registry.schemas.iter().map(|(name, it)| (name.to_string(), &it.lifecycle));
    schemas.chain(registry.profiles.iter().map(|(name, it)| (name.clone(), &it.lifecycle)))
}

/// What keeps a schema or profile from being retired.
pub struct Demand {
    pub retirement: Retirement,
    /// How often clients were given it on each recent day, ending today.
    pub traffic: Vec<(NaiveDate, u64)>,
}

fn demand(
    db: &mut Db,
    registry: &Registry,
    days: &[(NaiveDate, Tally)],
    name: &str,
) -> Result<Demand> {
    let (usage, today) = (usage::usage(db, registry, days, name)?, db.now.utc().date_naive());
    let traffic = (0..RECENT_DAYS)
        .rev()
        .map(|ago| today - Days::new(ago))
        .map(|day| (day, usage.resolutions.iter().filter(|it| it.0 == day).map(|it| it.1).sum()));
    let retirement =
        registry.retirement(name, &usage, today).or_not_found(|| format!("`{name}`"))?;
    Ok(Demand { retirement, traffic: traffic.collect() })
}

/// The nearest sunset first.
pub fn deprecations(db: &mut Db, window: Window) -> Result<Vec<Demand>> {
    let (stored, days) = (snapshot::current(db)?, usage::recent_traffic(db)?);
    let deprecated = lifecycles(&stored.registry).filter(|(_, it)| it.status == Status::Deprecated);
    let ordered = deprecated.sorted_by_key(|(_, it)| it.sunset);
    let page = Page::of(ordered.collect(), window).items.into_iter();
    page.map(|(name, _)| demand(db, &stored.registry, &days, &name)).collect()
}

pub struct Dossier {
    pub stored: Arc<Snapshot>,
    pub entry: Entry,
    pub demand: Demand,
    /// Live consumer versions, with the copies of schemas that they pinned.
    pub pinned: Vec<(Schemas, Vec<Dependant>)>,
}

pub fn dossier(db: &mut Db, name: &str) -> Result<Dossier> {
    let (entry, stored) = (entries::show(db, name)?, snapshot::current(db)?);
    let mut pinned = Vec::new();
    for (content, dependants) in usage::live_consumers(db, name)? {
        pinned.push((fixtures(&db.document(content)?)?.schemas, dependants));
    }
    let days = usage::recent_traffic(db)?;
    Ok(Dossier { demand: demand(db, &stored.registry, &days, name)?, stored, entry, pinned })
}

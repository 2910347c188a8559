//! The state of the whole broker, worked out once for each state that it has been in.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use chrono::{Days, NaiveDate};
use contract_model::{gate::Verdict, registry::Status};
use contract_store::{Application, Db, Environment, RefKind, Store, Version};
use itertools::Itertools;
use tokio::sync::Mutex;

use super::{
    deliveries::{self, Failing},
    questions::{self, Prospect},
    registry,
    standings::{self, Standing, severity},
    versions,
};
use crate::{app::registry::snapshot, error::Result};

/// Verdicts also change with no write, when evidence grows stale or a sunset passes.
const LIFETIME: Duration = Duration::from_secs(1);
const SUNSET_WARNING: Days = Days::new(30);

/// With a time, and the database's revision, from before it was worked out.
static LAST: Mutex<Option<(Instant, i64, Arc<Survey>)>> = Mutex::const_new(None);

pub struct Survey {
    pub applications: Vec<Summary>,
    pub standings: Vec<Standing>,
    /// The heads of main branches that cannot go on, the worst first.
    pub blocked: Vec<Prospect>,
    /// The nearest first, and those that have passed.
    pub sunsets: Vec<(NaiveDate, String)>,
    pub failing: Vec<Failing>,
}

pub struct Summary {
    pub name: String,
    pub head: Option<Version>,
    pub consumers: usize,
    pub providers: usize,
    /// The index of the worst of its standings.
    pub worst: Option<usize>,
}

/// It holds every write that ended before this call, on any replica.
pub async fn current(store: &Store) -> Result<Arc<Survey>> {
    let asked = Instant::now();
    let revision = store.revision().await?;
    // Those who wait here share the next survey.
    let mut last = LAST.lock().await;
    if let Some((begun, known, survey)) = &*last
        && (*begun > asked || (*known == revision && begun.elapsed() < LIFETIME))
    {
        return Ok(survey.clone());
    }
    let begun = Instant::now();
    let survey = Arc::new(store.scan(take).await?);
    *last = Some((begun, revision, survey.clone()));
    Ok(survey)
}

fn take(db: &mut Db) -> Result<Survey> {
    let (applications, pairs) = (db.applications()?, db.integrations()?);
    let standings = standings::of(db, &pairs)?;
    let mut heads = versions::heads(db, &applications.iter().map(|it| it.id).collect_vec())?;
    let consumers = pairs.iter().counts_by(|pair| pair.provider_id);
    let providers = pairs.iter().counts_by(|pair| pair.consumer_id);
    let worst = (standings.iter().enumerate())
        .flat_map(|(index, it)| [(it.pair.consumer_id, index), (it.pair.provider_id, index)])
        .into_grouping_map()
        .min();
    let summaries = applications.iter().map(|Application { id, name, .. }| Summary {
        name: name.clone(),
        head: heads.remove(id),
        consumers: consumers.get(id).copied().unwrap_or_default(),
        providers: providers.get(id).copied().unwrap_or_default(),
        worst: worst.get(id).copied(),
    });
    Ok(Survey {
        applications: summaries.collect(),
        blocked: blocked(db, &applications)?,
        sunsets: sunsets(db)?,
        failing: deliveries::failing(db)?,
        standings,
    })
}

/// A main branch is on its way to each production environment that is in use. Where no deployment
/// is recorded, it only has to work with the other main branches.
fn blocked(db: &mut Db, applications: &[Application]) -> Result<Vec<Prospect>> {
    let mut targets: Vec<(Option<Environment>, Vec<_>)> = Vec::new();
    for environment in db.environments()?.into_iter().filter(|it| it.details.production) {
        let live = db.live_placements_in(environment.id)?;
        if !live.is_empty() {
            targets.push((Some(environment), live.iter().map(|it| it.version.id).collect()));
        }
    }
    if targets.is_empty() {
        targets.push((None, Vec::new()));
    }
    let mut blocked = Vec::new();
    for application in applications {
        let Some(head) = db.main_heads(&[application.id], RefKind::Branch)?.pop() else { continue };
        for (environment, _) in targets.iter().filter(|(_, live)| !live.contains(&head.id)) {
            let prospect = questions::prospect(db, application, &head, environment.as_ref())?;
            blocked.extend((prospect.verdict != Verdict::Yes).then_some(prospect));
        }
    }
    blocked.sort_by_key(|it| severity(it.verdict));
    Ok(blocked)
}

fn sunsets(db: &mut Db) -> Result<Vec<(NaiveDate, String)>> {
    let (stored, horizon) = (snapshot::current(db)?, db.now.utc().date_naive() + SUNSET_WARNING);
    let deprecated =
        registry::lifecycles(&stored.registry).filter(|(_, it)| it.status == Status::Deprecated);
    let dated = deprecated.filter_map(|(name, it)| Some((it.sunset?, name)));
    Ok(dated.filter(|(day, _)| *day <= horizon).sorted().collect())
}

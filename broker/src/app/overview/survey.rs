//! The state of the whole broker, worked out once for each state that it has been in.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use chrono::{Days, NaiveDate};
use contract_model::{gate::Verdict, registry::Status};
use contract_store::{Db, Id, RefKind, Store, Window};
use itertools::Itertools;
use tokio::sync::Mutex;

use super::{
    deliveries::{self, Failing},
    questions::{self, Prospect},
    registry,
    standings::{self, Standing, severity},
};
use crate::{app::registry::snapshot, error::Result};

/// Verdicts also change with no write, when evidence grows stale or a sunset passes.
const LIFETIME: Duration = Duration::from_secs(1);
const SUNSET_WARNING: Days = Days::new(30);

/// With a time, and the database's revision, from before it was worked out.
static LAST: Mutex<Option<(Instant, i64, Arc<Survey>)>> = Mutex::const_new(None);

pub struct Survey {
    pub applications: usize,
    pub standings: Vec<Standing>,
    /// The heads of main branches that cannot go on, the worst first.
    pub blocked: Vec<Prospect>,
    /// The nearest first, and those that have passed.
    pub sunsets: Vec<(NaiveDate, String)>,
    pub failing: Vec<Failing>,
}

/// It holds every write that ended before this call, on any replica.
pub async fn current(store: &Store) -> Result<Arc<Survey>> {
    let asked = Instant::now();
    let revision = store.look_up(Db::revision).await?;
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
    let (applications, pairs) = (db.application_names("", Window::ALL)?, db.integrations()?);
    Ok(Survey {
        applications: applications.len(),
        standings: standings::of(db, &pairs)?,
        blocked: blocked(db, applications.into_iter().collect())?,
        sunsets: sunsets(db)?,
        failing: deliveries::failing(db)?,
    })
}

/// A main branch is on its way to each production environment that is in use. Where no deployment
/// is recorded, it only has to work with the other main branches.
fn blocked(db: &mut Db, names: HashMap<Id, String>) -> Result<Vec<Prospect>> {
    let mut targets = Vec::new();
    for environment in db.environments()? {
        if environment.details.production && db.has_live_placements(environment.id)? {
            targets.push(Some(environment));
        }
    }
    let heads = db.main_heads(&names.keys().copied().collect_vec(), RefKind::Branch)?;
    let mut blocked = Vec::new();
    for environment in targets.into_iter().pad_using(1, |_| None) {
        for head in &heads {
            let name = &names[&head.application_id];
            let prospect = questions::prospect(db, name, head, environment.as_ref())?;
            blocked.extend((prospect.verdict != Verdict::Yes).then_some(prospect));
        }
    }
    blocked.sort_by_cached_key(|it| (severity(it.verdict), it.application.to_lowercase()));
    Ok(blocked)
}

fn sunsets(db: &mut Db) -> Result<Vec<(NaiveDate, String)>> {
    let (stored, horizon) = (snapshot::current(db)?, db.now.utc().date_naive() + SUNSET_WARNING);
    let deprecated =
        registry::lifecycles(&stored.registry).filter(|(_, it)| it.status == Status::Deprecated);
    let dated = deprecated.filter_map(|(name, it)| Some((it.sunset?, name)));
    Ok(dated.filter(|(day, _)| *day <= horizon).sorted().collect())
}

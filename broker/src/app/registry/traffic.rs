//! What clients were given. An answer only adds to a tally in memory; the log and the database
//! hear of it a moment later.

use std::{
    cmp::Reverse,
    mem,
    sync::{Mutex, MutexGuard},
    time::Duration,
};

use chrono::Days;
use contract_model::registry::{Observation, Tally, answers::DailyCount};
use contract_store::{Db, Store};

use super::today;
use crate::error::Result;

const INTERVAL: Duration = Duration::from_secs(2);
pub const KEPT_DAYS: u64 = 90;

#[derive(Default)]
pub struct Traffic {
    fresh: Mutex<Tally>,
    /// Logged, but not stored yet. It stays locked until the write has ended.
    unsaved: tokio::sync::Mutex<Option<Tally>>,
}

impl Traffic {
    pub fn count(&self, seen: Observation) {
        self.fresh().add(seen, 1);
    }

    fn fresh(&self) -> MutexGuard<'_, Tally> {
        self.fresh.lock().expect("nothing panics under this lock")
    }

    pub async fn keep_saving(&self, store: &Store) {
        loop {
            tokio::time::sleep(INTERVAL).await;
            self.save(store).await;
        }
    }

    /// Counts that cannot be stored wait for the next time.
    pub async fn save(&self, store: &Store) {
        let mut unsaved = self.unsaved.lock().await;
        let fresh = mem::take(&mut *self.fresh());
        for (seen, count) in fresh.counts() {
            log(seen, count);
            unsaved.get_or_insert_default().add(seen.clone(), count);
        }
        let Some(tally) = unsaved.clone() else { return };
        let saving = store.write(move |db| {
            db.forget_traffic_before(today(db) - Days::new(KEPT_DAYS))?;
            db.add_traffic(today(db), &tally)
        });
        match saving.await {
            Ok(()) => *unsaved = None,
            Err(error) => tracing::warn!(%error, "the counts of resolutions are not stored yet"),
        }
    }
}

fn log(seen: &Observation, count: u64) {
    if seen.is_logged() {
        tracing::info!(
            event = if seen.unsupported_contract.is_some() { "unsupported_contract" } else { "resolution" },
            platform = seen.platform,
            app_version = seen.app_version,
            resolved_profile = seen.resolved_profile,
            surface = seen.surface,
            unsupported_contract = seen.unsupported_contract.as_deref().unwrap_or_default(),
            reason = %seen.reason,
            count,
        );
    }
}

/// Of today and the days before it: the newest day first, and in it the most frequent.
pub fn daily(db: &mut Db, days: u64, profile: Option<&str>) -> Result<Vec<DailyCount>> {
    let first = today(db) - Days::new(days.clamp(1, KEPT_DAYS) - 1);
    let mut all = Vec::new();
    for (day, tally) in db.traffic_since(first)? {
        let counts = Vec::from(tally).into_iter();
        let wanted =
            counts.filter(|(seen, _)| profile.is_none_or(|it| it == seen.resolved_profile));
        all.extend(wanted.map(|(observation, count)| DailyCount { day, observation, count }));
    }
    all.sort_by_key(|it| Reverse((it.day, it.count)));
    Ok(all)
}

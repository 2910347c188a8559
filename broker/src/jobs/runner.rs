//! When jobs run. A job is a step that says whether there is more to do at once. All that it must
//! remember is in the database, so it can be killed at any point, and run on any replica.

use std::time::Duration;

use contract_store::{Db, Store};
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};

use crate::{
    app::deliveries::queue::after,
    error::{Error, Result},
};

/// How soon a retry, or work that another replica has left, is noticed.
const POLL: Duration = Duration::from_secs(1);
const PERIODIC_POLL: Duration = Duration::from_secs(60);

/// Runs the step whenever the bell rings, and now and then without it.
pub async fn when_rung<F>(job: &str, store: &Store, bell: &Notify, step: impl Fn() -> F)
where
    F: Future<Output = Result<bool>>,
{
    loop {
        while went_on(job, step().await) {}
        if timeout(POLL, bell.notified()).await.is_ok() {
            // The bell is rung inside a write. One more write returns only after that one's commit.
            went_on(job, store.write(|_| Ok(false)).await);
        }
    }
}

/// Runs the step, each time in a write of its own, on one replica in each period.
pub async fn every(
    job: &'static str,
    store: &Store,
    period: Duration,
    step: impl Fn(&mut Db) -> Result<bool> + Clone + Send + 'static,
) {
    let steps = || async {
        while store.write(step.clone()).await? {}
        Ok(())
    };
    periodically(job, store, period, steps).await;
}

/// Does the work on one replica in each period.
pub async fn periodically<F>(
    job: &'static str,
    store: &Store,
    period: Duration,
    work: impl Fn() -> F,
) where
    F: Future<Output = Result<()>>,
{
    loop {
        sleep(PERIODIC_POLL).await;
        let claim = store.write(move |db| db.claim_periodic_job(job, after(db.now, period)));
        if went_on(job, claim.await.map_err(Error::from)) {
            went_on(job, work().await.map(|()| false));
        }
    }
}

pub fn went_on(job: &str, step: Result<bool>) -> bool {
    step.unwrap_or_else(|error| {
        tracing::error!(job, %error);
        false
    })
}

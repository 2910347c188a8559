//! Empties a queue of calls: claims, sends outside any transaction, and records.

use std::sync::Arc;

use contract_store::Store;
use tokio::sync::Semaphore;

use super::{
    Courier,
    runner::{went_on, when_rung},
};
use crate::{
    app::deliveries::queue::{Claim, after},
    http::Links,
};

const MOST_IN_FLIGHT: usize = 64;

pub async fn run<C: Claim>(
    job: &'static str,
    store: &Store,
    courier: &Arc<Courier>,
    links: &Links,
) {
    let turns = Arc::new(Semaphore::new(MOST_IN_FLIGHT));
    // Long enough to hear the answer and record it.
    let lease = courier.timeout * 2;
    let step = || async {
        let free = turns.available_permits() as i64;
        if free == 0 || !store.read(C::is_any_due).await? {
            return Ok(false);
        }
        for claim in store.write(move |db| C::take(db, free, after(db.now, lease))).await? {
            let turn = turns.clone().acquire_owned().await;
            let call = claim.call(&courier.safeguards.vault, links);
            let (store, courier) = (store.clone(), courier.clone());
            tokio::spawn(async move {
                let attempt = courier.send(call).await;
                let finished = store.write(move |db| claim.finish(db, &attempt, &courier.retries));
                went_on(job, finished.await.map(|()| false));
                drop(turn);
                C::bell().notify_one();
            });
        }
        Ok(false)
    };
    when_rung(job, store, C::bell(), step).await;
}

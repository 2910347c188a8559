//! Work in the background. `runner` knows when to run a job; this is the list of jobs.

pub mod clean_up;
mod courier;
mod runner;
mod sending;
mod settings;

use std::{error::Error, sync::Arc, thread, time::Duration};

use contract_store::Store;
pub use courier::Courier;
pub use settings::Settings;
use tokio::{runtime, time::sleep};

use self::runner::{every, periodically, when_rung};
use crate::{
    Database,
    app::{
        deliveries::{
            as_time_passes,
            statuses::StatusClaim,
            verdicts::{Review, doubts},
            webhooks::deliveries::{self, DeliveryClaim},
        },
        openapi::backlog,
    },
    error::Result,
    http::Links,
};

const HOUR: Duration = Duration::from_secs(3600);
/// Lets a burst of changes be judged once, and leaves the database to requests in between.
const BREATHER: Duration = Duration::from_millis(10);

pub struct Jobs {
    pub courier: Arc<Courier>,
}

impl Jobs {
    pub fn start(
        settings: Settings,
        database: &Database,
        store: Store,
        links: Links,
    ) -> Result<Self, Box<dyn Error>> {
        let rules = settings.clean_up.then(|| settings.keep.into());
        let courier = Arc::new(settings.courier(&database.location)?);
        let jobs = Self { courier: courier.clone() };
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let all = async move {
            tokio::join!(
                sending::run::<DeliveryClaim>("webhooks", &store, &courier, &links),
                sending::run::<StatusClaim>("commit statuses", &store, &courier, &links),
                when_rung("verdicts", &store, &doubts::BELL, || review(&store)),
                when_rung("comparisons", &store, &backlog::BELL, || backlog::work(&store)),
                every("ageing evidence", &store, HOUR, as_time_passes),
                every("old deliveries", &store, HOUR, deliveries::forget_old),
                async {
                    if let Some(rules) = rules {
                        periodically("clean-up", &store, HOUR * 24, || {
                            clean_up::daily(&store, rules)
                        })
                        .await
                    }
                },
            )
        };
        thread::Builder::new().name("jobs".to_owned()).spawn(move || runtime.block_on(all))?;
        Ok(jobs)
    }
}

async fn review(store: &Store) -> Result<bool> {
    let Some(review) = store.scan(Review::make).await? else { return Ok(false) };
    store.write(|db| review.record(db)).await?;
    sleep(BREATHER).await;
    Ok(true)
}

//! What the broker tells others: webhooks and commit statuses.
//!
//! A change writes, in its own transaction, the deliveries that it causes and a doubt about the
//! verdicts that it may have moved. `jobs` does the rest. Nothing here uses the network.

pub mod call;
mod links;
pub mod queue;
pub mod safety;
pub mod secrets;
pub mod statuses;
pub mod verdicts;
pub mod webhooks;

use contract_store::Db;
pub use statuses::commits::set_commit;
pub use webhooks::{
    outstanding::{Build, build_for},
    triggers::deprecated,
};

use super::events::Event;
use crate::error::Result;

/// Evidence grows old, and sunsets pass, without anything being written.
pub fn as_time_passes(db: &mut Db) -> Result<bool> {
    on(db, &Event::Upheaval).map(|()| false)
}

pub fn on(db: &mut Db, event: &Event) -> Result<()> {
    let features = db.features()?;
    if features.webhooks {
        webhooks::triggers::on(db, event)?;
    }
    if features.verdict_watchers {
        verdicts::doubts::on(db, event)?;
    }
    Ok(())
}

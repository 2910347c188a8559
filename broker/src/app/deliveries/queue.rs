//! What the queues of webhooks and of commit statuses have in common.

use std::time::Duration;

use contract_store::{Db, Time};
use tokio::sync::Notify;

use super::{
    call::{Attempt, Call},
    safety::Vault,
};
use crate::{error::Result, http::Links};

/// A call that one process has claimed. If that process dies, the claim runs out.
pub trait Claim: Sized + Send + 'static {
    /// Rung when this process has queued one.
    fn bell() -> &'static Notify;

    fn is_any_due(db: &mut Db) -> Result<bool>;

    fn take(db: &mut Db, most: i64, until: Time) -> Result<Vec<Self>>;

    fn call(&self, vault: &Vault, links: &Links) -> Result<Call, String>;

    fn finish(self, db: &mut Db, attempt: &Attempt, retries: &Retries) -> Result<()>;
}

/// The waits between attempts.
#[derive(Clone)]
pub struct Retries(pub Vec<Duration>);

impl Retries {
    /// When to try again after this many attempts, if at all.
    pub fn next(&self, attempts: i32, last: &Attempt, now: Time) -> Option<Time> {
        let planned = *self.0.get(usize::try_from(attempts - 1).ok()?)?;
        let asked = last.response.as_ref().ok().and_then(|response| response.asks_to_wait(now));
        Some(after(now, planned.max(asked.unwrap_or_default())))
    }
}

pub fn after(time: Time, wait: Duration) -> Time {
    (time.utc() + wait).into()
}

pub fn before(time: Time, wait: Duration) -> Time {
    (time.utc() - wait).into()
}

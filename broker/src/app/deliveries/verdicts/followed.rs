//! The versions whose answers are kept up to date.

use std::time::Duration;

use contract_store::{Db, Id, Window};
use itertools::Itertools;

use crate::{
    app::{deliveries::queue::before, standing},
    error::Result,
};

const BRANCH_IS_OPEN_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
const MOST_BRANCHES: i64 = 200;
const MOST_RECENT: i64 = 20;
const MOST_PENDING: i64 = 100;

/// The heads of the main branch and of open branches, and what is live.
pub fn current(db: &mut Db, application: Id) -> Result<Vec<Id>> {
    let since = before(db.now, BRANCH_IS_OPEN_FOR);
    let mut ids = db.branch_heads_since(application, since, MOST_BRANCHES)?;
    ids.extend(standing::versions(db, &[application])?);
    Ok(ids.into_iter().unique().collect())
}

/// Also the newest versions, those whose status would otherwise hang, and every head that shows a
/// success: its pull request could be merged at any time.
pub fn all(db: &mut Db, application: Id) -> Result<Vec<Id>> {
    let mut ids = current(db, application)?;
    ids.extend(db.versions(application, Window::first(MOST_RECENT))?.iter().map(|it| it.id));
    ids.extend(db.versions_with_pending_status(application, MOST_PENDING)?);
    ids.extend(db.branch_heads_with_success(application)?);
    Ok(ids.into_iter().unique().collect())
}

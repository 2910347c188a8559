use contract_store::{Db, Integration, Window};

use super::{Page, events::Event, is_found_by};
use crate::error::{OrNotFound, Result};

pub fn find(db: &mut Db, consumer: &str, provider: &str) -> Result<Integration> {
    db.integration(consumer, provider)?
        .or_not_found(|| format!("A contract between {consumer} and {provider}"))
}

pub fn list(db: &mut Db, search: &str, window: Window) -> Result<Page<Integration>> {
    if search.is_empty() {
        return Ok(Page { items: db.some_integrations(window)?, total: db.count_integrations()? });
    }
    let mut all = db.integrations()?;
    all.retain(|pair| is_found_by(&pair.consumer, search) || is_found_by(&pair.provider, search));
    Ok(Page::of(all, window))
}

/// Deletes the contracts and results between two applications. The applications stay.
pub fn delete(db: &mut Db, consumer: &str, provider: &str) -> Result<()> {
    let pair = find(db, consumer, provider)?;
    db.delete_integration(pair.id)?;
    Event::Upheaval.happened(db)
}

pub fn delete_all(db: &mut Db) -> Result<()> {
    db.integrations()?.iter().try_for_each(|pair| db.delete_integration(pair.id))?;
    Event::Upheaval.happened(db)
}

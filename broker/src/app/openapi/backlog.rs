//! Comparisons that take too long for a write. They are made in a read, and stored afterwards.

use contract_compat::openapi::Document;
use contract_store::{Content, Db, Id, Store, openapi::ProviderContract};
use tokio::sync::Notify;

use super::{comparison::Comparison, results};
use crate::error::Result;

/// Rung when this process has added to the backlog.
pub static BELL: Notify = Notify::const_new();

/// Bounds the rows that one write touches.
const LARGEST_BATCH: i64 = 50;

pub(super) fn add(db: &mut Db, of: &ProviderContract, content: Content) -> Result<()> {
    BELL.notify_one();
    Ok(db.add_due_comparison(of.version_id, content.id)?)
}

/// Works off all that one provider version waits for, and says whether any does.
pub async fn work(store: &Store) -> Result<bool> {
    let Some(version) = store.read(Db::version_with_due_comparisons).await? else {
        return Ok(false);
    };
    clear(store, version).await.map(|()| true)
}

pub(super) async fn clear(store: &Store, version: Id) -> Result<()> {
    loop {
        let made = store.scan(move |db| compare(db, version)).await?;
        if made.is_empty() {
            return Ok(());
        }
        store.write(move |db| record(db, version, made)).await?;
    }
}

fn compare(db: &mut Db, version: Id) -> Result<Vec<(Content, Comparison)>> {
    let Some(of) = db.provider_contracts(&[version])?.pop() else { return Ok(Vec::new()) };
    let due = db.due_comparisons(version, LARGEST_BATCH)?;
    let (mut made, mut new) = (Vec::new(), Vec::new());
    for content in db.contents_by_id(&due)? {
        match Comparison::kept(db, &of, content.id)? {
            Some(kept) => made.push((content, kept)),
            None => new.push(content),
        }
    }
    if !new.is_empty() {
        let document = Document::parse(&db.openapi_document(of.document_id)?);
        for content in new {
            let text = db.document(content.id)?;
            made.push((content, Comparison::make(&document, content.kind, &text)));
        }
    }
    Ok(made)
}

/// The version is read anew, as its tests may have been reported meanwhile.
fn record(db: &mut Db, version: Id, made: Vec<(Content, Comparison)>) -> Result<()> {
    let Some(of) = db.provider_contracts(&[version])?.pop() else { return Ok(()) };
    for (content, comparison) in made {
        if db.take_due_comparison(version, content.id)? {
            comparison.keep(db, &of, content.id)?;
            results::record(db, &of, content, &comparison)?;
        }
    }
    Ok(())
}

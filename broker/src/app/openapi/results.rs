//! Static results. All of this runs inside a write, so it compares only while that is quick.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use contract_compat::openapi::Document;
use contract_model::{Fault, gate::Method};
use contract_store::{Content, Db, openapi::ProviderContract};
use itertools::Itertools;

use super::{backlog, comparison::Comparison};
use crate::{
    app::{deliveries, events::Event},
    error::Result,
};

/// No comparison starts inside a write after this long, or of a document or contract larger than this.
const QUICK: Duration = Duration::from_millis(25);
const SMALL_BYTES: usize = 256 << 10;

/// Sees to it that each of these documents has, or will have, a result for each of these contents.
pub fn require(db: &mut Db, documents: &[ProviderContract], contents: &[Content]) -> Result<()> {
    let started = Instant::now();
    for of in documents {
        let mut parsed = None;
        for content in missing(db, of, contents)? {
            let has_time = started.elapsed() < QUICK;
            let comparison = if has_time { at_hand(db, of, &mut parsed, content)? } else { None };
            match comparison {
                Some(comparison) => record(db, of, content, &comparison)?,
                None => backlog::add(db, of, content)?,
            }
        }
    }
    Ok(())
}

/// The comparison, if it is kept or both sides are small.
fn at_hand(
    db: &mut Db,
    of: &ProviderContract,
    parsed: &mut Option<Result<Document, Fault>>,
    content: Content,
) -> Result<Option<Comparison>> {
    let kept = Comparison::kept(db, of, content.id)?;
    if kept.is_some() || of.bytes as usize > SMALL_BYTES {
        return Ok(kept);
    }
    let text = db.document(content.id)?;
    if text.len() > SMALL_BYTES {
        return Ok(None);
    }
    let document = match parsed {
        Some(document) => document,
        None => parsed.insert(Document::parse(&db.openapi_document(of.document_id)?)),
    };
    let made = Comparison::make(document, content.kind, &text);
    made.keep(db, of, content.id)?;
    Ok(Some(made))
}

/// A withdrawn result is not missing: deleting a live failure must not bring back a static pass.
pub fn missing(db: &mut Db, of: &ProviderContract, contents: &[Content]) -> Result<Vec<Content>> {
    let ids = contents.iter().map(|content| content.id).collect_vec();
    let compared = HashSet::<_>::from_iter(db.compared_among(of.version_id, &ids)?);
    Ok(contents.iter().filter(|it| !compared.contains(&it.id)).copied().collect())
}

/// After a new run of the provider's own tests. It cannot wait, or old passes would outlive a failure.
pub fn renew(db: &mut Db, of: &ProviderContract) -> Result<()> {
    let ids = db.compared_by(of.version_id)?;
    for content in db.contents_by_id(&ids)? {
        if let Some(comparison) = Comparison::kept(db, of, content.id)? {
            record(db, of, content, &comparison)?;
        }
    }
    Ok(())
}

pub fn record(
    db: &mut Db,
    of: &ProviderContract,
    content: Content,
    comparison: &Comparison,
) -> Result<()> {
    db.take_due_comparison(of.version_id, content.id)?;
    let Some(version) = db.versions_by_id(&[of.version_id])?.pop() else { return Ok(()) };
    let pair = db.integration_by_id(content.integration_id)?;
    let (outcome, report) = comparison.result(of);
    let report = report.to_string();
    let result =
        db.create_result(content.id, &version, outcome, Method::Static, false, Some(&report))?;
    // The registry is not told: it takes only live runs, and must not review half a publication.
    deliveries::on(db, &Event::Verified { pair: &pair, content, result: &result })
}

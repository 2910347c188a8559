//! Verification results.

use contract_model::{
    Digest,
    gate::{Method, Outcome},
};
use contract_store::{Content, Db, Id, Integration, Verification, Window};

use super::{
    contracts::{self, Locator},
    events::Event,
    versions,
};
use crate::error::{OrNotFound, Result};

/// What a verifier reports.
pub struct Report {
    pub provider_version: String,
    pub outcome: Outcome,
    /// Whether the contract was handed out as work in progress.
    pub work_in_progress: bool,
    /// A JSON object with everything else.
    pub details: Option<String>,
}

pub struct Described {
    pub pair: Integration,
    pub digest: Digest,
    pub result: Verification,
    pub details: Option<String>,
}

/// A contract's content, as a link names it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub consumer: &'a str,
    pub provider: &'a str,
    pub digest: &'a str,
}

impl Subject<'_> {
    fn find(&self, db: &mut Db) -> Result<(Integration, Content)> {
        contracts::content(db, self.consumer, self.provider, self.digest)
    }
}

pub fn record(db: &mut Db, subject: Subject, report: Report) -> Result<Described> {
    let (pair, content) = subject.find(db)?;
    let Report { provider_version, outcome, work_in_progress, details } = report;
    let version = versions::ensure(db, pair.provider_id, &provider_version)?.value;
    let result = db.create_result(
        content.id,
        &version,
        outcome,
        Method::Live,
        work_in_progress,
        details.as_deref(),
    )?;
    if outcome == Outcome::Passed && !work_in_progress {
        db.settle(content, version.id)?;
    }
    db.note(format!("{} {provider_version} {}", pair.provider, outcome.word()));
    Event::Verified { pair: &pair, content, result: &result }.happened(db)?;
    Ok(Described { pair, digest: content.digest, result, details })
}

pub fn show(db: &mut Db, subject: Subject, number: &str) -> Result<Described> {
    let (pair, content) = subject.find(db)?;
    let found = number.parse::<Id>().ok().map(|id| db.result(id)).transpose()?.flatten();
    let result = found.filter(|result| result.content_id == content.id);
    describe(db, pair, content, result.or_not_found(|| format!("The result `{number}`"))?)
}

pub fn delete(db: &mut Db, subject: Subject, number: &str) -> Result<()> {
    let Described { pair, result, .. } = show(db, subject, number)?;
    db.delete_result(&result, pair.provider_id)?;
    Event::Changed(pair.provider_id).happened(db)
}

pub fn latest(db: &mut Db, locator: &Locator) -> Result<Described> {
    let found = contracts::find(db, locator)?;
    latest_of(db, found.pair, found.publication.content)?
        .or_not_found(|| "A result for that pact".into())
}

/// For each contract of a consumer version, its provider and its latest result.
pub fn latest_of_version(
    db: &mut Db,
    consumer: &str,
    number: &str,
) -> Result<Vec<(String, Option<Described>)>> {
    let version = versions::find(db, consumer, number)?;
    let publications = db.publications_of(&[version.id])?;
    let mut all = Vec::new();
    for pair in db.integrations_of_consumer(version.application_id)? {
        for found in publications.iter().filter(|found| found.content.integration_id == pair.id) {
            all.push((pair.provider.clone(), latest_of(db, pair.clone(), found.content)?));
        }
    }
    Ok(all)
}

/// What counts for the provider version that was last to verify it.
fn latest_of(db: &mut Db, pair: Integration, content: Content) -> Result<Option<Described>> {
    let Some(last) = db.results_of(content.id, Window::first(1))?.pop() else { return Ok(None) };
    db.counting_result(content.id, last.version_id)?
        .map(|result| describe(db, pair, content, result))
        .transpose()
}

fn describe(
    db: &mut Db,
    pair: Integration,
    content: Content,
    result: Verification,
) -> Result<Described> {
    Ok(Described { pair, digest: content.digest, details: db.report(result.id)?, result })
}

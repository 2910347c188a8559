//! Contracts of either kind, and results, with their documents.

use contract_model::{ContractKind, gate::Assessment};
use contract_store::{Among, Content, Db, Id, Integration, Publication, Verification, Window};
use itertools::Itertools;

use super::standings::Assessments;
use crate::{
    app::{contracts, integrations},
    error::{OrNotFound, Result},
};

const RECENT: Window = Window::first(20);
const RESULTS: Window = Window::first(6);

/// A contract by its content, or else by its consumer version, or else the latest.
pub struct Choice {
    pub consumer: String,
    pub provider: String,
    pub digest: Option<String>,
    pub version: Option<String>,
    /// Without it, the pact if there is one.
    pub kind: Option<ContractKind>,
}

pub struct Opened {
    pub pair: Integration,
    pub publication: Publication,
    pub document: String,
    pub results: Vec<(String, Assessment)>,
    /// The newest contracts of its kind, to compare it with.
    pub recent: Vec<Publication>,
}

pub fn open(db: &mut Db, choice: &Choice) -> Result<Opened> {
    let pair = integrations::find(db, &choice.consumer, &choice.provider)?;
    let publication = find(db, &pair, choice)?;
    let Content { id, kind, .. } = publication.content;
    Ok(Opened {
        document: db.document(id)?,
        results: latest_results(db, id, RESULTS)?,
        recent: db.publications(pair.id, kind, Among::All, RECENT)?,
        pair,
        publication,
    })
}

fn find(db: &mut Db, pair: &Integration, choice: &Choice) -> Result<Publication> {
    let mut found = None;
    if let Some(digest) = &choice.digest {
        let (_, content) = contracts::content(db, &pair.consumer, &pair.provider, digest)?;
        found = db.publications_with(content.id, Window::first(1))?.pop();
    } else {
        for kind in choice.kind.map_or(ContractKind::ALL.to_vec(), |kind| vec![kind]) {
            found = found.or(match &choice.version {
                Some(number) => db.publication(pair, kind, number)?,
                None => db.publications(pair.id, kind, Among::All, Window::first(1))?.pop(),
            });
        }
    }
    let version = choice.version.as_ref().map(|number| format!(" {number}")).unwrap_or_default();
    found
        .or_not_found(|| format!("A contract of {}{version} with {}", pair.consumer, pair.provider))
}

/// The contract of another version, or else the last before this one that differed.
pub fn counterpart(
    db: &mut Db,
    Opened { pair, publication, .. }: &Opened,
    version: Option<&str>,
) -> Result<Option<(Publication, String)>> {
    let kind = publication.content.kind;
    let found = match version {
        Some(number) => Some(
            db.publication(pair, kind, number)?
                .or_not_found(|| format!("A {} of {} {number}", kind.noun(), pair.consumer))?,
        ),
        None => contracts::distinct_before(db, publication)?,
    };
    found.map(|it| Ok((it.clone(), db.document(it.content.id)?))).transpose()
}

pub struct Examined {
    pub pair: Integration,
    pub content: Content,
    /// The newest consumer version with this content, unless all were deleted.
    pub publication: Option<Publication>,
    pub result: Verification,
    /// The result of the same pair that the gate goes by.
    pub counting: Option<Id>,
    pub document: String,
    pub report: String,
}

pub fn examine(db: &mut Db, id: &str) -> Result<Examined> {
    let result = id.parse().ok().map(|id| db.result(id)).transpose()?.flatten();
    let result = result.or_not_found(|| format!("The result `{id}`"))?;
    let content = db.content_by_id(result.content_id)?;
    let key = (content.id, result.version_id);
    let counting = Assessments::of(db, &[key])?.get(Some(key)).run;
    Ok(Examined {
        pair: db.integration_by_id(content.integration_id)?,
        publication: db.publications_with(content.id, Window::first(1))?.pop(),
        counting: counting.map(|run| run.id),
        document: db.document(content.id)?,
        report: db.report(result.id)?.unwrap_or_default(),
        content,
        result,
    })
}

/// The provider versions that gave a content's latest results, each with what the gate makes of
/// it: a later static pass, for one, does not outrank a live failure.
pub fn latest_results(
    db: &mut Db,
    content: Id,
    among: Window,
) -> Result<Vec<(String, Assessment)>> {
    let latest = db.results_of(content, among)?.into_iter().unique_by(|it| it.version_id);
    let (keys, numbers): (Vec<_>, Vec<_>) =
        latest.map(|it| ((content, it.version_id), it.version)).unzip();
    let assessments = Assessments::of(db, &keys)?;
    Ok(numbers.into_iter().zip(keys.iter().map(|key| assessments.get(Some(*key)))).collect())
}

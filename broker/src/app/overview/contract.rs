//! Contracts of either kind, and results, with their documents.

use contract_model::{ContractKind, gate::Outcome};
use contract_store::{Among, Content, Db, Id, Integration, Publication, Verification, Window};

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
    /// The latest, by any provider version.
    pub results: Vec<Verification>,
    /// The newest contracts of its kind, to compare it with.
    pub recent: Vec<Publication>,
}

pub fn open(db: &mut Db, choice: &Choice) -> Result<Opened> {
    let pair = integrations::find(db, &choice.consumer, &choice.provider)?;
    let publication = find(db, &pair, choice)?;
    let Content { id, kind, .. } = publication.content;
    Ok(Opened {
        document: db.document(id)?,
        results: db.results_of(id, RESULTS)?,
        recent: db.publications(pair.id, kind, Among::All, RECENT)?,
        pair,
        publication,
    })
}

fn find(db: &mut Db, pair: &Integration, choice: &Choice) -> Result<Publication> {
    let mut found = None;
    if let Some(digest) = &choice.digest {
        let content = contracts::content(db, pair, digest)?;
        found = db.publications_with(content.id, Window::first(1))?.pop();
    } else {
        for kind in choice.kind.map_or(ContractKind::ALL.to_vec(), |kind| vec![kind]) {
            found = found.or(match &choice.version {
                Some(number) => db.publication(pair.id, kind, number)?,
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
    let Content { id: content, kind, .. } = publication.content;
    let found = match version {
        Some(number) => Some(
            db.publication(pair.id, kind, number)?
                .or_not_found(|| format!("A {} of {} {number}", kind.noun(), pair.consumer))?,
        ),
        None => {
            let among = Among::DistinctBefore { version: publication.version_id, content };
            db.publications(pair.id, kind, among, Window::first(1))?.pop()
        }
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
    let missing = || format!("The result `{id}`");
    let result = id.parse().ok().map(|id| db.result(id)).transpose()?.flatten();
    let result = result.or_not_found(missing)?;
    let (content, consumer) = db.content_with_consumer(result.content_id)?;
    let mut pairs = db.integrations_of_consumer(consumer)?.into_iter();
    let key = (content.id, result.version_id);
    let counting = Assessments::of(db, &[key])?.get(Some(key)).run;
    Ok(Examined {
        pair: pairs.find(|pair| pair.id == content.integration_id).or_not_found(missing)?,
        publication: db.publications_with(content.id, Window::first(1))?.pop(),
        counting: counting.map(|run| run.id),
        document: db.document(content.id)?,
        report: db.report(result.id)?.unwrap_or_default(),
        content,
        result,
    })
}

pub fn latest_outcome(db: &mut Db, content: Id) -> Result<Option<Outcome>> {
    let Some(latest) = db.results_of(content, Window::first(1))?.pop() else { return Ok(None) };
    // A static pass does not outrank a live failure of the same provider version.
    let key = (content, latest.version_id);
    Ok(Assessments::of(db, &[key])?.get(Some(key)).run.map(|run| run.outcome))
}

//! Finding, listing and deleting published contracts.

use contract_model::ContractKind::Pact;
use contract_store::{Among, Content, Db, Id, Integration, Publication, RefKind, Window};

use super::{applications, events::Event, integrations, publishing::differences};
use crate::error::{OrNotFound, Result};

/// Which consumer versions' pacts are meant.
#[derive(Clone)]
pub enum Scope {
    All,
    In(RefKind, String),
    MainBranch,
    Untagged,
}

/// One contract of an integration. Only a digest can name a fixture set: the other ways are those
/// of stock Pact verifiers, which would pass what they cannot check.
#[derive(Clone)]
pub enum Which {
    Version(String),
    Latest(Scope),
    /// The newest publication of this content, by these consumer versions if they still have it.
    Digest {
        digest: String,
        versions: Vec<Id>,
    },
    /// The last pact before this version's that had other content.
    DistinctBefore(String),
}

#[derive(Clone)]
pub struct Locator {
    pub consumer: String,
    pub provider: String,
    pub which: Which,
}

pub struct Found {
    pub pair: Integration,
    pub publication: Publication,
    /// Older consumer versions that were asked for and have the same content.
    pub others: Vec<Publication>,
}

pub fn find(db: &mut Db, locator: &Locator) -> Result<Found> {
    let Locator { consumer, provider, which } = locator;
    let newest = Window::first(1);
    let (pair, mut found) = match which {
        Which::Digest { digest, versions } => {
            let (pair, content) = content(db, consumer, provider, digest)?;
            let mut named = db.publications_of(versions)?;
            named.retain(|publication| publication.content.id == content.id);
            named.sort_by_key(|publication| publication.version_id);
            let found =
                if named.is_empty() { db.publications_with(content.id, newest)? } else { named };
            (pair, found)
        }
        Which::Latest(scope) => {
            let pair = integrations::find(db, consumer, provider)?;
            let found = in_scope(db, &pair, scope, newest)?;
            (pair, found)
        }
        Which::Version(number) | Which::DistinctBefore(number) => {
            let pair = integrations::find(db, consumer, provider)?;
            let mut found = db.publication(&pair, Pact, number)?;
            if let Which::DistinctBefore(_) = which {
                found = found.map(|it| distinct_before(db, &it)).transpose()?.flatten();
            }
            (pair, Vec::from_iter(found))
        }
    };
    let publication =
        found.pop().or_not_found(|| format!("Such a pact between {consumer} and {provider}"))?;
    Ok(Found { pair, publication, others: found })
}

pub fn distinct_before(db: &mut Db, later: &Publication) -> Result<Option<Publication>> {
    let Publication { version_id: version, content, .. } = *later;
    let among = Among::DistinctBefore { version, content: content.id };
    Ok(db.publications(content.integration_id, content.kind, among, Window::first(1))?.pop())
}

pub fn content(
    db: &mut Db,
    consumer: &str,
    provider: &str,
    digest: &str,
) -> Result<(Integration, Content)> {
    let found = digest.parse().ok().map(|digest| db.integration_with(consumer, provider, digest));
    let found = found.transpose()?.flatten().and_then(|(pair, content)| Some((pair, content?)));
    found.or_not_found(|| format!("The content `{digest}` between {consumer} and {provider}"))
}

pub fn fetch(db: &mut Db, locator: &Locator) -> Result<(Found, String)> {
    let found = find(db, locator)?;
    let document = db.document(found.publication.content.id)?;
    Ok((found, document))
}

pub struct Comparison {
    pub new: Found,
    pub old: Option<Publication>,
    pub differences: Vec<String>,
}

/// Compares a contract with another of its integration, or else with the last that differed.
pub fn compare(db: &mut Db, locator: &Locator, other: Option<Which>) -> Result<Comparison> {
    let (new, document) = fetch(db, locator)?;
    let content = new.publication.content;
    let old = match other {
        Some(which) => Some(find(db, &Locator { which, ..locator.clone() })?.publication),
        None => distinct_before(db, &new.publication)?,
    };
    let differences = match &old {
        Some(old) if old.content.kind != content.kind => {
            vec!["it is another kind of contract".to_owned()]
        }
        Some(old) => differences(content.kind, &db.document(old.content.id)?, &document)?,
        None => Vec::new(),
    };
    Ok(Comparison { new, old, differences })
}

/// Newest first.
fn in_scope(
    db: &mut Db,
    pair: &Integration,
    scope: &Scope,
    window: Window,
) -> Result<Vec<Publication>> {
    let named = match scope {
        Scope::All => return Ok(db.publications(pair.id, Pact, Among::All, window)?),
        Scope::Untagged => return Ok(db.publications(pair.id, Pact, Among::Untagged, window)?),
        Scope::In(kind, name) => db.find_ref(pair.consumer_id, *kind, name)?,
        Scope::MainBranch => {
            let main = applications::find(db, &pair.consumer)?.details.main_branch;
            db.find_ref(pair.consumer_id, RefKind::Branch, &main.unwrap_or_default())?
        }
    };
    let found = named.map(|of| db.publications(pair.id, Pact, Among::Ref(of.id), window));
    Ok(found.transpose()?.unwrap_or_default())
}

pub fn of_pair(
    db: &mut Db,
    consumer: &str,
    provider: &str,
    scope: &Scope,
    window: Window,
) -> Result<Vec<Found>> {
    applications::find(db, consumer)?;
    applications::find(db, provider)?;
    let pair = Vec::from_iter(db.integration(consumer, provider)?);
    of_each(db, pair, scope, window)
}

pub fn of_provider(
    db: &mut Db,
    provider: &str,
    scope: &Scope,
    window: Window,
) -> Result<Vec<Found>> {
    let provider = applications::find(db, provider)?;
    let pairs = db.integrations_of_provider(provider.id)?;
    of_each(db, pairs, scope, window)
}

pub fn latest_of_all(db: &mut Db) -> Result<Vec<Found>> {
    let pairs = db.integrations()?;
    of_each(db, pairs, &Scope::All, Window::first(1))
}

fn of_each(
    db: &mut Db,
    pairs: Vec<Integration>,
    scope: &Scope,
    window: Window,
) -> Result<Vec<Found>> {
    let mut all = Vec::new();
    for pair in pairs {
        let found = |publication| Found { pair: pair.clone(), publication, others: Vec::new() };
        all.extend(in_scope(db, &pair, scope, window)?.into_iter().map(found));
    }
    Ok(all)
}

/// Returns the integration if it still has a pact.
pub fn delete(db: &mut Db, locator: &Locator) -> Result<Option<Integration>> {
    let found = find(db, locator)?;
    delete_found(db, vec![found])
}

/// Returns the integration if it had such pacts and still has another.
pub fn delete_in(
    db: &mut Db,
    consumer: &str,
    provider: &str,
    scope: &Scope,
) -> Result<Option<Integration>> {
    let found = of_pair(db, consumer, provider, scope, Window::ALL)?;
    delete_found(db, found)
}

fn delete_found(db: &mut Db, mut found: Vec<Found>) -> Result<Option<Integration>> {
    found.iter().try_for_each(|found| db.delete_publication(&found.publication))?;
    let Some(Found { pair, .. }) = found.pop() else { return Ok(None) };
    Event::Changed(pair.consumer_id).happened(db)?;
    let is_any_left = !in_scope(db, &pair, &Scope::All, Window::first(1))?.is_empty();
    Ok(is_any_left.then_some(pair))
}

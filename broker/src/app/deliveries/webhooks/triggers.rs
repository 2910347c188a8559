//! Turns changes into deliveries.

use contract_model::{
    api::{deliveries::Topic, publish::Change},
    gate::Outcome,
};
use contract_store::{
    Among, Content, Db, Integration, Publication, RefKind, Verification, Window, deliveries::Cause,
};
use itertools::Itertools;
use serde_json::Value;

use super::{Listeners, outstanding, parameters::Parameters};
use crate::{
    app::{events::Event, publishing::Published, standing},
    error::Result,
};

/// The most consumer versions that wait for one result and are each told of it.
const MOST_WAITING: i64 = 20;

pub fn on(db: &mut Db, event: &Event) -> Result<()> {
    match event {
        Event::Published(published) => on_published(db, published),
        Event::Verified { pair, content, result } => on_verified(db, pair, *content, result),
        _ => Ok(()),
    }
}

/// A schema or a profile was deprecated. That is no one application's affair, so no filter applies.
pub fn deprecated(db: &mut Db, name: &str, details: Value) -> Result<()> {
    let mut parameters = Parameters::default();
    parameters.set("deprecatedName", name);
    parameters.set("deprecationDetails", details.to_string());
    Listeners::all(db)?.tell(db, Topic::Deprecated, &parameters.cause())
}

fn on_published(db: &mut Db, published: &Published) -> Result<()> {
    let Published { pair, publication, change } = published;
    let listeners = Listeners::of_pair(db, pair)?;
    let wants_news = listeners.want(Topic::Published) || listeners.want(Topic::ContentChanged);
    if wants_news && !matches!(change, Change::Unchanged) {
        let mut parameters = Parameters::of_contract(db, pair, publication)?;
        let main = db.main_heads(&[pair.provider_id], RefKind::Branch)?.pop();
        let on_main = Vec::from_iter(main.iter().map(|head| (publication.content.id, head.id)));
        if let Some(result) = db.results_of_pairs(&on_main)?.iter().max_by_key(|it| it.id) {
            parameters.add_result(db, (pair, publication), result)?;
        }
        let cause = parameters.cause_in(publication);
        listeners.tell(db, Topic::Published, &cause)?;
        if !matches!(change, Change::KnownContent) || differs_from_previous(db, publication)? {
            // Such a webhook usually builds the provider's main branch.
            let verifier = main.map(|head| head.number);
            listeners.tell(db, Topic::ContentChanged, &Cause { verifier, ..cause })?;
        }
    }
    if listeners.want(Topic::RequiresVerification) {
        outstanding::trigger_new(db, &listeners, pair, publication)?;
    }
    Ok(())
}

/// Compares with the last contract on each of the version's branches and tags. A new branch is
/// compared with the last contract of all; a new tag always counts as a change.
fn differs_from_previous(db: &mut Db, new: &Publication) -> Result<bool> {
    let Content { id, integration_id, kind, .. } = new.content;
    let memberships = db.memberships(&[new.version_id])?;
    let mut differs_among = |among| -> Result<Option<bool>> {
        let newest = db.publications(integration_id, kind, among, Window::first(2))?;
        Ok(newest.iter().find(|it| it.version_id != new.version_id).map(|it| it.content.id != id))
    };
    let mut differs = None;
    for member in memberships {
        let is_tag = member.of.kind == RefKind::Tag;
        differs = differs.max(differs_among(Among::Ref(member.of.id))?.or(is_tag.then_some(true)));
    }
    Ok(differs.or(differs_among(Among::All)?).unwrap_or(true))
}

fn on_verified(
    db: &mut Db,
    pair: &Integration,
    content: Content,
    result: &Verification,
) -> Result<()> {
    let listeners = Listeners::of_pair(db, pair)?;
    let by_outcome = match result.outcome {
        Outcome::Passed => Some(Topic::Succeeded),
        Outcome::Failed => Some(Topic::Failed),
        _ => None,
    };
    let topics = [Topic::Verified].into_iter().chain(by_outcome);
    let topics = topics.filter(|topic| listeners.want(*topic)).collect_vec();
    if topics.is_empty() {
        return Ok(());
    }
    let report: Value = db.report(result.id)?.and_then(|it| it.parse().ok()).unwrap_or_default();
    for contract in concerned(db, pair, content)? {
        let mut parameters = Parameters::of_contract(db, pair, &contract)?;
        parameters.add_result(db, (pair, &contract), result)?;
        parameters.set("buildUrl", report["buildUrl"].as_str().unwrap_or_default());
        let cause = Cause { result_id: Some(result.id), ..parameters.cause_in(&contract) };
        topics.iter().try_for_each(|topic| listeners.tell(db, *topic, &cause))?;
    }
    Ok(())
}

/// The consumer versions that a new result is news to, oldest first: the newest with the content,
/// those that have published it since the result before, the main branch's head, and live ones.
fn concerned(db: &mut Db, pair: &Integration, content: Content) -> Result<Vec<Publication>> {
    let previous = db.results_of(content.id, Window { offset: 1, limit: 1 })?.pop();
    let since = previous.map(|result| result.created_at);
    let recent = db.publications_with(content.id, Window::first(MOST_WAITING))?.into_iter();
    let waiting = recent.enumerate().filter(|(rank, it)| *rank == 0 || Some(it.created_at) > since);
    let standing = standing::versions(db, &[pair.consumer_id])?;
    let mut found = db.publications_of(&standing)?;
    found.retain(|publication| publication.content.id == content.id);
    found.extend(waiting.map(|(_, publication)| publication));
    found.sort_by_key(|publication| publication.version_id);
    found.dedup_by_key(|publication| publication.version_id);
    Ok(found)
}

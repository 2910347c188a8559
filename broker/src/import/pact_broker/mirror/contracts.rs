//! Pacts and their results.

use std::collections::{HashMap, HashSet};

use contract_model::{
    ContractKind,
    gate::{Method, Outcome},
};
use contract_store::{Among, Content, Db, Id, Integration, Version, Window};
use itertools::Itertools;

use super::Applications;
use crate::import::pact_broker::{
    Error, Result,
    history::{self, History, Pair, Verification},
    notes::{self, Subject},
};

/// A result of the source's, and where it belongs here.
struct Wanted<'a> {
    content: Id,
    version: &'a Version,
    result: &'a Verification,
}

pub fn mirror(db: &mut Db, history: &History, stored: &Applications) -> Result<()> {
    let pairs: HashSet<_> = history.integrations.iter().map(|it| &it.pair).collect();
    for Integration { id, consumer, provider, .. } in db.integrations()? {
        if stored.contains_key(&*consumer) && !pairs.contains(&Pair { consumer, provider }) {
            db.delete_integration(id)?;
        }
    }
    let mut missing = Vec::new();
    for theirs in &history.integrations {
        let id = integration(db, theirs, stored)?;
        let before = db.publications(id, ContractKind::Pact, Among::All, Window::ALL)?;
        let contents = contents(db, id, theirs)?;
        let mut spare: HashMap<_, _> = before.iter().map(|it| (&it.version, it)).collect();
        for history::Publication { version, sha, created_at } in &theirs.publications {
            db.now = (*created_at).into();
            let known = spare.remove(version);
            if known.map(|it| (it.content.id, it.created_at)) != Some((contents[&**sha].id, db.now))
            {
                known.map(|old| db.delete_publication(old)).transpose()?;
                db.publish(&stored[&*theirs.pair.consumer].versions[version], contents[&**sha])?;
            }
        }
        spare.into_values().try_for_each(|publication| db.delete_publication(publication))?;
        // Replaced content loses its results too: the source may overrule them unseen.
        let touched = before.iter().map(|it| &it.content).chain(contents.values());
        let touched = touched.map(|content| content.id).unique().collect_vec();
        let wanted = theirs.results.iter().map(|result| Wanted {
            content: contents[&*result.sha].id,
            version: &stored[&*theirs.pair.provider].versions[&result.provider_version],
            result,
        });
        missing.append(&mut missing_results(db, &theirs.pair, &touched, wanted)?);
    }
    missing.sort_by_key(|wanted| wanted.result.number);
    for Wanted { content, version, result } in missing {
        let report: Option<String> = Subject::report(result).read(db)?.flatten();
        db.now = result.created_at.into();
        db.create_result(
            content,
            version,
            outcome(result),
            Method::Live,
            false,
            report.as_deref(),
        )?;
    }
    Ok(())
}

fn integration(db: &mut Db, theirs: &history::Integration, stored: &Applications) -> Result<Id> {
    let Pair { consumer, provider } = &theirs.pair;
    if let Some(known) = db.integration(consumer, provider)? {
        return Ok(known.id);
    }
    let consumer = &stored[&**consumer].application;
    let first = theirs.publications.iter().map(|it| it.created_at).min();
    db.now = first.map_or(consumer.created_at, Into::into);
    let provider = match db.application(provider)? {
        Some(known) => known,
        None => db.create_application(provider)?,
    };
    Ok(db.create_integration(consumer, &provider)?.id)
}

/// By the source's digests.
fn contents<'a>(
    db: &mut Db,
    integration: Id,
    theirs: &'a history::Integration,
) -> Result<HashMap<&'a str, Content>> {
    let store = |sha: &'a str| {
        let lost = || Error::Stopped("another import has deleted this one's downloads".to_owned());
        let notes::Content { digest, document } =
            Subject::content(&theirs.pair, sha).read(db)?.ok_or_else(lost)?;
        let content = match db.content(integration, digest)? {
            Some(known) => known,
            None => db.create_content(integration, ContractKind::Pact, digest, &document)?,
        };
        Ok((sha, content))
    };
    theirs.publications.iter().map(|it| &*it.sha).unique().map(store).collect()
}

/// The latest result of a content and a provider version is the one with the highest id. So ours
/// stay only if they are how the source's begin; otherwise they are deleted, and all are missing.
fn missing_results<'a>(
    db: &mut Db,
    pair: &Pair,
    contents: &[Id],
    wanted: impl Iterator<Item = Wanted<'a>>,
) -> Result<Vec<Wanted<'a>>> {
    let mut wanted = wanted.into_group_map_by(|it| (it.content, it.version.id));
    let ours = db.results_of_each(contents)?.into_iter().sorted_by_key(|it| it.id);
    let provider = db.application(&pair.provider)?.expect("the integration has a provider").id;
    for (key, ours) in ours.into_group_map_by(|it| (it.content_id, it.version_id)) {
        let theirs = wanted.entry(key).or_default();
        let beginning = theirs.iter().take(ours.len());
        let beginning = beginning.map(|it| (outcome(it.result), it.result.created_at.into()));
        if ours.iter().map(|it| (it.outcome, it.created_at)).eq(beginning) {
            theirs.drain(..ours.len());
        } else {
            ours.iter().try_for_each(|result| db.delete_result(result, provider))?;
        }
    }
    Ok(wanted.into_values().flatten().collect())
}

fn outcome(result: &Verification) -> Outcome {
    if result.success { Outcome::Passed } else { Outcome::Failed }
}

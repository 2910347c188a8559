//! What two applications say about one thing, and disagree on. A merge would have to drop a side.

use contract_model::{
    ContractKind,
    gate::{Assessment, Policy, Verdict},
};
use contract_store::{Among, Application, Db, Id, Integration, Verification, Window};
use itertools::Itertools;

use crate::error::{Error, Result};

const MOST_LINES: usize = 20;

pub fn refuse(db: &mut Db, from: &Application, into: &Application) -> Result<()> {
    let mut pairs = db.integrations_of(from.id)?;
    pairs.append(&mut db.integrations_of(into.id)?);
    let merged = |id: Id| if id == from.id { into.id } else { id };
    let mut lines = Vec::new();
    let groups = (pairs.into_iter().unique_by(|pair| pair.id))
        .into_group_map_by(|pair| (merged(pair.consumer_id), merged(pair.provider_id)));
    for ((consumer, provider), twins) in groups {
        if consumer == provider && twins.iter().any(|it| it.consumer_id != it.provider_id) {
            lines.push("they have contracts with each other".to_owned());
        } else if twins.len() > 1 {
            lines.append(&mut contracts(db, &twins)?);
            lines.append(&mut results(db, &twins)?);
        }
    }
    lines.append(&mut documents(db, from.id, into.id)?);
    lines.append(&mut requirements(db, from.id, into.id)?);
    let advice = "Delete the version or result that is wrong, and try again.";
    unless_empty(lines, &format!("{} and {} cannot be merged", from.name, into.name), advice)
}

pub fn unless_empty(lines: Vec<String>, heading: &str, advice: &str) -> Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    let more = (lines.len() > MOST_LINES).then(|| format!("and {} more", lines.len() - MOST_LINES));
    let lines = lines.into_iter().sorted().take(MOST_LINES).chain(more).join("\n  - ");
    Err(Error::Conflict(format!("{heading}:\n  - {lines}\nNothing was changed. {advice}")))
}

fn contracts(db: &mut Db, twins: &[Integration]) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for (pair, kind) in twins.iter().cartesian_product(ContractKind::ALL) {
        all.append(&mut db.publications(pair.id, kind, Among::All, Window::ALL)?);
    }
    let digests = all.into_iter().map(|it| ((it.version, it.content.kind), it.content.digest));
    let Integration { consumer, provider, .. } = &twins[0];
    let differing = digests.into_group_map().into_iter().filter(|(_, it)| !it.iter().all_equal());
    let line = |((number, kind), _): ((String, ContractKind), _)| {
        format!("{consumer} {number} would have two different {}s with {provider}", kind.noun())
    };
    Ok(differing.map(line).collect())
}

/// The latest result counts, so a pass under one name could overrule a failure under the other.
fn results(db: &mut Db, twins: &[Integration]) -> Result<Vec<String>> {
    let (mut contents, mut lines, now) = (Vec::new(), Vec::new(), db.now.utc());
    for pair in twins {
        contents.append(&mut db.contents_of(pair.id)?);
    }
    let is_no = |results: &[Verification]| {
        let runs = results.iter().map(Verification::run);
        Assessment::of(runs, &Policy::default(), now).verdict == Verdict::No
    };
    let Integration { consumer, provider, .. } = &twins[0];
    let same = contents.into_iter().map(|content| (content.digest, content.id)).into_group_map();
    for (digest, ids) in same.into_iter().filter(|(_, ids)| ids.len() > 1) {
        let results = db.results_of_each(&ids)?.into_iter();
        for (number, together) in results.into_group_map_by(|it| it.version.clone()) {
            let apart = together.iter().cloned().into_group_map_by(|it| it.content_id);
            if apart.values().any(|results| is_no(results)) && !is_no(&together) {
                lines.push(format!(
                    "{provider} {number} failed the contract {digest} of {consumer} under one \
                     name, and not under the other"
                ));
            }
        }
    }
    Ok(lines)
}

fn documents(db: &mut Db, from: Id, into: Id) -> Result<Vec<String>> {
    let mut differing = Vec::new();
    for (one, other) in db.twin_versions(from, into)? {
        let both = db.provider_contracts(&[one, other])?;
        if !both.iter().map(|it| (it.digest, it.tests_passed)).all_equal() {
            differing.push(one);
        }
    }
    let numbers = db.versions_by_id(&differing)?.into_iter().map(|version| version.number);
    let line = |number| format!("version {number} has two OpenAPI documents, or two test outcomes");
    Ok(numbers.map(line).collect())
}

fn requirements(db: &mut Db, from: Id, into: Id) -> Result<Vec<String>> {
    let mut both = db.requirements_of_consumer(from)?;
    both.append(&mut db.requirements_of_consumer(into)?);
    let mut lines = Vec::new();
    for (profile, ids) in both.into_iter().map(|it| (it.profile, it.content_id)).into_group_map() {
        if !db.contents_by_id(&ids)?.iter().map(|content| content.digest).all_equal() {
            lines.push(format!("the profile {profile} requires different fixtures of each"));
        }
    }
    Ok(lines)
}

use std::collections::HashMap;

use contract_model::{
    api::gate::{Ask, Plan},
    gate::{
        Verdict,
        plan::{self, Order, Role},
    },
};
use contract_store::{Db, Id};
use itertools::Itertools;

use super::{
    Question, Replacing, advice, answer,
    evidence::{Evidence, Item},
};
use crate::{
    error::{Error, Result},
    http::Links,
};

pub fn plan(db: &mut Db, links: &Links, ask: Ask) -> Result<Plan> {
    if !ask.versions.iter().map(|subject| &subject.application).all_unique() {
        return Err(Error::invalid("versions", "must name each application once"));
    }
    // With nothing replaced, the evidence holds every new version against every old one.
    let mut question = Question::try_from(ask)?;
    let replacing = Vec::from_iter(
        question
            .selectors
            .iter_mut()
            .map(|it| std::mem::replace(&mut it.replacing, Replacing::Nothing)),
    );
    let evidence = Evidence::gather(db, &question)?;
    let meeting = &evidence.meeting;
    let environment =
        meeting.environment.as_ref().ok_or_else(|| Error::invalid("environment", "is missing"))?;
    if !meeting.absent.is_empty() {
        return Err(Error::invalid("versions", meeting.absent.join(" ")));
    }

    let moves: HashMap<Id, usize> = meeting
        .named
        .iter()
        .enumerate()
        .map(|(index, (_, it))| (it.application_id, index))
        .collect();
    let mut roles: HashMap<Id, Role> = HashMap::new();
    for live in meeting.staying.values().flatten() {
        let index = moves[&live.version.application_id];
        let role = roles.entry(live.version.id).or_insert(Role::Leaving(index));
        if !replacing[index].covers(live) {
            *role = Role::Staying;
        }
    }
    roles.extend(
        meeting
            .named
            .iter()
            .enumerate()
            .map(|(index, (_, version))| (version.id, Role::Arriving(index))),
    );
    let role = |version: Option<Id>| {
        version.and_then(|id| roles.get(&id).copied()).unwrap_or(Role::Staying)
    };
    // What a live profile requires stays, even when the version that published it leaves.
    let required: Vec<Id> =
        moves.keys().map(|id| db.required_contents(*id)).flatten_ok().try_collect()?;
    let parties = |item: &Item| {
        let consumer = match role(Some(item.publication.version_id)) {
            Role::Leaving(_) if required.contains(&item.publication.content.id) => Role::Staying,
            other => other,
        };
        [consumer, role(item.provider_version_id())]
    };

    let counted = || evidence.items().filter(|item| !item.is_ignored);
    let clashing =
        counted().filter(|item| item.check.assessment.verdict != Verdict::Yes).collect_vec();
    let present = db.live_versions(environment.id, &moves.keys().copied().collect_vec())?;
    let absences = counted().filter_map(|item| {
        let index = *moves.get(&item.pair.provider_id)?;
        let is_absent =
            present.iter().all(|version| version.application_id != item.pair.provider_id);
        is_absent.then(|| [parties(&item)[0], Role::Leaving(index)])
    });
    let objections = evidence.objections.iter().map(|(version, _)| [role(*version), Role::Staying]);
    let Order { steps, blocked } =
        plan::order(moves.len(), clashing.iter().map(parties).chain(absences).chain(objections));

    let is_blocker = |item: &&Item| {
        parties(item)
            .iter()
            .all(|role| !matches!(role, Role::Leaving(index) if !blocked.contains(index)))
    };
    let blockers = clashing
        .iter()
        .filter(is_blocker)
        .map(|item| advice::explain(db, Some(links), &evidence, *item));
    let named = meeting.named_versions();
    let versions =
        |indexes: &[usize]| indexes.iter().map(|index| named[*index].clone()).collect_vec();
    Ok(Plan {
        steps: steps.iter().map(|step| versions(step)).collect(),
        blocked: versions(&blocked),
        blockers: blockers.try_collect()?,
        notices: answer::remarks(&evidence),
    })
}

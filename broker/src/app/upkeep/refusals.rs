//! The gate's noes that a merge could lift. Deployments all stay live, but of two heads only the
//! newer is met afterwards, and a version that was in an environment may return there.

use contract_model::gate::{Outcome, Verdict};
use contract_store::{Application, Db, Id, RefKind, Version, Window};
use itertools::Itertools;

use super::conflicts;
use crate::{
    app::{
        gate::{self, Question, Selector},
        pick::Pick,
    },
    error::Result,
};

/// Each with the name that its application has after the merge, and the version's number.
pub struct Refusals(Vec<(String, String, Pick)>);

impl Refusals {
    pub fn before(db: &mut Db, from: &Application, into: &Application) -> Result<Self> {
        let both = [from.id, into.id];
        let mut questions = Vec::new();
        for target in moving_targets(db, &both)? {
            for head in target.versions(db, &both)? {
                questions
                    .extend(failed_with(db, &head)?.into_iter().map(|it| (it, target.clone())));
            }
        }
        let environments = db.environments()?;
        for twins in db.twin_versions(from.id, into.id)?.into_iter().map(<[Id; 2]>::from) {
            let placed = db.placements_of(&twins)?;
            for place in &environments {
                if placed.iter().any(|it| it.environment_id == place.id) {
                    questions
                        .extend(twins.map(|id| (id, Pick::live_in(place.details.name.clone()))));
                }
            }
        }
        let mut refusals = Vec::new();
        for (id, target) in questions.into_iter().unique() {
            let Some(version) = db.versions_by_id(&[id])?.pop() else { continue };
            let name = db.application_by_id(version.application_id)?.name;
            if verdict(db, &name, &version.number, &target)? == Verdict::No {
                let name = if name == from.name { into.name.clone() } else { name };
                refusals.push((name, version.number, target));
            }
        }
        Ok(Self(refusals))
    }

    pub fn still_stand(self, db: &mut Db) -> Result<()> {
        let mut lines = Vec::new();
        for (name, number, target) in self.0 {
            if verdict(db, &name, &number, &target)? == Verdict::Yes {
                lines.push(format!("{name} {number}, against each partner's version {target}"));
            }
        }
        let advice = "If the version that it fails with is out of use, delete that, and try again.";
        conflicts::unless_empty(lines, "This merge would turn a no into a yes for", advice)
    }
}

fn moving_targets(db: &mut Db, both: &[Id]) -> Result<Vec<Pick>> {
    let heads = db.all_heads(both, RefKind::Tag)?.iter().map(|it| it.id).unique().collect_vec();
    let tags = (db.memberships(&heads)?.into_iter())
        .filter(|member| member.of.kind == RefKind::Tag && member.is_head())
        .map(|member| member.of.name);
    let shared = tags.duplicates().map(|name| Pick::Head(RefKind::Tag, name));
    let fixed = [Pick::Latest, Pick::MainHead(RefKind::Branch), Pick::MainHead(RefKind::Tag)];
    Ok(shared.chain(fixed).collect())
}

/// The versions that ever failed with this one, on either side.
fn failed_with(db: &mut Db, version: &Version) -> Result<Vec<Id>> {
    let contents = db.publications_of(&[version.id])?.iter().map(|it| it.content.id).collect_vec();
    let results = db.results_of_each(&contents)?.into_iter();
    let mut found =
        results.filter(|it| it.outcome == Outcome::Failed).map(|it| it.version_id).collect_vec();
    for pair in db.integrations_of_provider(version.application_id)? {
        for result in db.results_by(version.id, pair.id)? {
            if result.outcome == Outcome::Failed {
                let consumers = db.publications_with(result.content_id, Window::ALL)?;
                found.extend(consumers.iter().map(|it| it.version_id));
            }
        }
    }
    Ok(found)
}

fn verdict(db: &mut Db, application: &str, number: &str, target: &Pick) -> Result<Verdict> {
    let (application, version) = (application.to_owned(), Some(number.to_owned()));
    let selectors = vec![Selector { application, version, ..Selector::default() }];
    let question = Question { selectors, target: Some(target.clone()), ignored: Vec::new() };
    Ok(gate::judge(db, &question)?.verdict)
}

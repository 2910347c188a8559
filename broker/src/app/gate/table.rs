//! The rows that are shown with an answer.

use std::collections::{HashMap, HashSet};

use contract_model::gate::Outcome;
use contract_store::{
    Db, Environment, Id, Integration, Membership, Publication, Time, Verification,
};
use itertools::Itertools;

use super::evidence::{Evidence, Item};
use crate::error::Result;

/// Which rows stand for others: the latest for each...
#[derive(Clone, Copy, PartialEq, serde::Deserialize)]
pub enum LatestBy {
    #[serde(rename = "cvpv")]
    PairOfVersions,
    #[serde(rename = "cvp")]
    ConsumerVersion,
    #[serde(rename = "cp")]
    Integration,
}

#[derive(Clone, Default)]
pub struct Showing {
    pub latest_by: Option<LatestBy>,
    /// Passes (true), failures (false) and rows without a result; all of them if empty.
    pub successes: Vec<Option<bool>>,
    pub since: Option<Time>,
    pub limit: Option<usize>,
}

pub struct Line {
    pub publication: Publication,
    pub provider_version: Option<(Id, String)>,
    pub result: Option<Verification>,
    /// As Pact clients read it: `None` unless the result is evidence.
    pub success: Option<bool>,
    pub is_ignored: bool,
}

/// Where a version is: on which branches, with which tags, and live in which environments.
#[derive(Default)]
pub struct Standing {
    pub memberships: Vec<Membership>,
    pub environments: Vec<Environment>,
}

pub struct Table {
    pub lines: Vec<Line>,
    pub integrations: HashMap<Id, Integration>,
    pub standings: HashMap<Id, Standing>,
}

/// The result that counts shows the gate's verdict on it, which a policy may have made stricter.
fn success(item: &Item, result: Option<&Verification>) -> Option<bool> {
    let (result, assessment) = (result?, item.check.assessment);
    if assessment.run.is_some_and(|run| run.id == result.id) {
        return assessment.verdict.deployable();
    }
    matches!(result.outcome, Outcome::Passed | Outcome::Failed)
        .then_some(result.outcome == Outcome::Passed)
}

impl Table {
    pub(super) fn of(db: &mut Db, evidence: Evidence, showing: &Showing) -> Result<Self> {
        let mut seen = HashSet::new();
        let shown = evidence
            .items()
            .filter(|item| showing.group(item).is_none_or(|group| seen.insert(group)))
            .flat_map(|item| {
                let results = item.check.results.iter().map(Some).pad_using(1, |_| None);
                let most = if showing.latest_by.is_some() { 1 } else { usize::MAX };
                results.take(most).map(move |result| (item, result))
            })
            .filter(|(item, result)| showing.wants(item, *result))
            .take(showing.limit.unwrap_or(usize::MAX));
        let lines = shown.map(|(item, result)| Line {
            publication: item.publication.clone(),
            provider_version: item.check.provider_version.clone(),
            result: result.cloned(),
            success: success(&item, result),
            is_ignored: item.is_ignored,
        });
        let lines = lines.sorted_by_key(|line| line.is_ignored).collect_vec();
        Ok(Self {
            standings: standings(db, &evidence.meeting.environments, &lines)?,
            lines,
            integrations: evidence.meeting.integrations,
        })
    }
}

impl Showing {
    /// Rows of one group are shown once. Each provider version that is required keeps its own.
    fn group(&self, item: &Item) -> Option<impl Eq + std::hash::Hash + use<>> {
        let Publication { version_id, content, .. } = *item.publication;
        match self.latest_by? {
            LatestBy::ConsumerVersion if !item.check.is_required => {
                Some((content.integration_id, content.kind, Some(version_id)))
            }
            LatestBy::Integration => Some((content.integration_id, content.kind, None)),
            _ => None,
        }
    }

    fn wants(&self, item: &Item, result: Option<&Verification>) -> bool {
        let last_change =
            result.map(|result| result.created_at).max(Some(item.publication.created_at));
        last_change >= self.since
            && (self.successes.is_empty() || self.successes.contains(&success(item, result)))
    }
}

fn standings(
    db: &mut Db,
    environments: &[Environment],
    lines: &[Line],
) -> Result<HashMap<Id, Standing>> {
    let versions = lines.iter().flat_map(|line| {
        [line.publication.version_id]
            .into_iter()
            .chain(line.result.as_ref().map(|result| result.version_id))
    });
    let ids = versions.unique().collect_vec();
    let mut standings: HashMap<_, Standing> =
        ids.iter().map(|id| (*id, Standing::default())).collect();
    for membership in db.memberships(&ids)? {
        standings.entry(membership.version_id).or_default().memberships.push(membership);
    }
    for (version, id) in db.live_environments(&ids)?.into_iter().unique() {
        let environment = environments.iter().find(|environment| environment.id == id);
        standings.entry(version).or_default().environments.extend(environment.cloned());
    }
    Ok(standings)
}

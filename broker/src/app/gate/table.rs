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

impl Line {
    /// A partial run neither passed nor failed.
    pub fn success(&self) -> Option<bool> {
        success(self.result.as_ref())
    }
}

fn success(result: Option<&Verification>) -> Option<bool> {
    result
        .filter(|result| result.outcome != Outcome::Partial)
        .map(|result| result.outcome == Outcome::Passed)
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
            is_ignored: item.is_ignored,
        });
        let lines = lines.sorted_by_key(|line| line.is_ignored).collect_vec();
        Ok(Self { standings: standings(db, &lines)?, lines, integrations: evidence.integrations })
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
            && (self.successes.is_empty() || self.successes.contains(&success(result)))
    }
}

fn standings(db: &mut Db, lines: &[Line]) -> Result<HashMap<Id, Standing>> {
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
    let environments = db.environments()?;
    for (version, id) in db.live_environments(&ids)?.into_iter().unique() {
        let environment = environments.iter().find(|environment| environment.id == id);
        standings.entry(version).or_default().environments.extend(environment.cloned());
    }
    Ok(standings)
}

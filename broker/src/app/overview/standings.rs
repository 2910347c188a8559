//! How each integration stands: the consumer's head against the provider's.

use std::collections::{HashMap, HashSet};

use contract_model::{
    ContractKind,
    gate::{Assessment, Policy, Verdict},
};
use contract_store::{Among, Db, Id, Integration, Publication, Verification, Version, Window};
use itertools::Itertools;

use super::versions;
use crate::error::Result;

pub struct Standing {
    pub pair: Integration,
    pub publication: Publication,
    /// False if the consumer's head has other contracts but not this one, which is then the newest
    /// that any version had.
    pub is_current: bool,
    pub provider_version: Option<String>,
    pub assessment: Assessment,
}

impl Standing {
    pub fn is_trouble(&self) -> bool {
        self.is_current && self.assessment.verdict != Verdict::Yes
    }
}

/// Lower is worse.
pub fn severity(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::No => 0,
        Verdict::Unknown => 1,
        Verdict::Yes => 2,
    }
}

/// The worst first, and then by name.
pub(super) fn of(db: &mut Db, pairs: &[Integration]) -> Result<Vec<Standing>> {
    let parties = pairs.iter().flat_map(|pair| [pair.consumer_id, pair.provider_id]).unique();
    let heads = versions::heads(db, &parties.collect_vec())?;
    let contracts = contracts(db, pairs, &heads)?;
    let key = |pair: &Integration, publication: &Publication| {
        Some((publication.content.id, heads.get(&pair.provider_id)?.id))
    };
    let wanted = contracts.iter().filter_map(|(pair, publication, _)| key(pair, publication));
    let assessments = Assessments::of(db, &wanted.collect_vec())?;
    let standings = contracts.into_iter().map(|(pair, publication, is_current)| Standing {
        assessment: assessments.get(key(pair, &publication)),
        provider_version: heads.get(&pair.provider_id).map(|head| head.number.clone()),
        pair: pair.clone(),
        publication,
        is_current,
    });
    let order = |it: &Standing| {
        let names = [&it.pair.consumer, &it.pair.provider].map(|name| name.to_lowercase());
        (!it.is_current, severity(it.assessment.verdict), names)
    };
    Ok(standings.sorted_by_cached_key(order).collect())
}

fn contracts<'a>(
    db: &mut Db,
    pairs: &'a [Integration],
    heads: &HashMap<Id, Version>,
) -> Result<Vec<(&'a Integration, Publication, bool)>> {
    let head = |pair: &Integration| heads.get(&pair.consumer_id).map(|head| head.id);
    let at_heads = db.publications_of(&pairs.iter().filter_map(head).unique().collect_vec())?;
    let publishing: HashSet<Id> = at_heads.iter().map(|it| it.version_id).collect();
    let mut at_heads = at_heads.into_iter().into_group_map_by(|it| it.content.integration_id);
    let mut contracts = Vec::new();
    for pair in pairs {
        if let Some(own) = at_heads.remove(&pair.id) {
            contracts.extend(own.into_iter().map(|publication| (pair, publication, true)));
            continue;
        }
        let is_current = !head(pair).is_some_and(|id| publishing.contains(&id));
        for kind in ContractKind::ALL {
            let newest = db.publications(pair.id, kind, Among::All, Window::first(1))?.pop();
            contracts.extend(newest.map(|publication| (pair, publication, is_current)));
        }
    }
    Ok(contracts)
}

/// What the gate makes of pairs of content and provider version, under no environment's policy.
pub(super) struct Assessments {
    results: HashMap<(Id, Id), Vec<Verification>>,
    now: contract_store::Time,
}

impl Assessments {
    pub fn of(db: &mut Db, pairs: &[(Id, Id)]) -> Result<Self> {
        let results = db.results_of_pairs(pairs)?.into_iter();
        Ok(Self {
            results: results.into_group_map_by(|it| (it.content_id, it.version_id)),
            now: db.now,
        })
    }

    pub fn get(&self, pair: Option<(Id, Id)>) -> Assessment {
        let results = pair.and_then(|pair| self.results.get(&pair)).into_iter().flatten();
        Assessment::of(results.map(Verification::run), &Policy::default(), self.now.utc())
    }
}

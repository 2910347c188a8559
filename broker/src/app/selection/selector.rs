//! Consumer version selectors.

use std::collections::{HashMap, HashSet};

use contract_model::ContractKind;
use contract_store::{Among, Db, Id, Integration, Publication, RefKind, Version, Window};
use itertools::Itertools;

use crate::{
    app::{environments, pick::Pick},
    error::Result,
};

pub struct Selector {
    pub consumer: Option<String>,
    pub pick: Pick,
    /// Used when the pick gives no contract at all.
    pub fallback: Option<Pick>,
}

impl From<Pick> for Selector {
    fn from(pick: Pick) -> Self {
        Self { consumer: None, pick, fallback: None }
    }
}

/// Contracts, each with why its consumer version was chosen.
type Chosen = Vec<(Publication, String)>;

pub(super) fn choose(db: &mut Db, pairs: &[Integration], selectors: &[Selector]) -> Result<Chosen> {
    let mut search = Search { db, contracts: HashMap::new() };
    if selectors.is_empty() {
        return search.by_default(pairs.iter().collect());
    }
    let mut chosen = Vec::new();
    for Selector { consumer, pick, fallback } in selectors {
        let pairs =
            pairs.iter().filter(|pair| consumer.as_ref().is_none_or(|name| *name == pair.consumer));
        let pairs = pairs.collect_vec();
        if let Pick::Live { environment: Some(name), .. } = pick {
            environments::named_in(search.db, "consumerVersionSelectors", name)?;
        }
        let found = search.by(&pairs, pick)?;
        chosen.extend(match fallback {
            Some(fallback) if found.is_empty() => search.by(&pairs, fallback)?,
            _ => found,
        });
    }
    Ok(chosen)
}

/// A search among one provider's contracts.
struct Search<'a> {
    db: &'a mut Db,
    /// Of the consumer versions met so far: selectors often name the same ones.
    contracts: HashMap<Id, Vec<Publication>>,
}

impl Search<'_> {
    /// A consumer without a main branch still gets its newest work verified.
    fn by_default(&mut self, mut pairs: Vec<&Integration>) -> Result<Chosen> {
        let mut chosen = self.by(&pairs, &Pick::Live { environment: None, kind: None })?;
        for pick in [Pick::MainHead(RefKind::Branch), Pick::MainHead(RefKind::Tag)] {
            let heads = pick.versions(self.db, &consumers(&pairs))?;
            chosen.extend(because(&pick, self.of_versions(&pairs, &heads)?));
            let served: HashSet<_> = heads.iter().map(|head| head.application_id).collect();
            pairs.retain(|pair| !served.contains(&pair.consumer_id));
        }
        chosen.extend(self.by(&pairs, &Pick::Latest)?);
        Ok(chosen)
    }

    fn by(&mut self, pairs: &[&Integration], pick: &Pick) -> Result<Chosen> {
        // Alone of all picks, this means the latest contract and not the latest version.
        if *pick == Pick::Latest {
            let latest = (pairs.iter().cartesian_product(ContractKind::ALL)).map(|(pair, kind)| {
                self.db.publications(pair.id, kind, Among::All, Window::first(1))
            });
            return Ok(because(pick, latest.flatten_ok().try_collect()?));
        }
        let versions = pick.versions(self.db, &consumers(pairs))?;
        Ok(because(pick, self.of_versions(pairs, &versions)?))
    }

    fn of_versions(
        &mut self,
        pairs: &[&Integration],
        versions: &[Version],
    ) -> Result<Vec<Publication>> {
        let Some(pair) = pairs.first() else { return Ok(Vec::new()) };
        let ids = versions.iter().map(|version| version.id).unique().collect_vec();
        let unmet = ids.iter().filter(|id| !self.contracts.contains_key(id)).copied().collect_vec();
        for found in self.db.publications_for(pair.provider_id, &unmet)? {
            self.contracts.entry(found.version_id).or_default().push(found);
        }
        Ok(ids.iter().filter_map(|id| self.contracts.get(id)).flatten().cloned().collect())
    }
}

fn consumers(pairs: &[&Integration]) -> Vec<Id> {
    pairs.iter().map(|pair| pair.consumer_id).collect()
}

fn because(pick: &Pick, found: Vec<Publication>) -> Chosen {
    let reason = pick.to_string();
    found.into_iter().map(|publication| (publication, reason.clone())).collect()
}

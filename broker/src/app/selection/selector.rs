//! Consumer version selectors.

use std::collections::HashSet;

use contract_model::ContractKind;
use contract_store::{Among, Db, Integration, Publication, RefKind, Window};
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
    if selectors.is_empty() {
        return by_default(db, pairs.iter().collect());
    }
    let mut chosen = Vec::new();
    for Selector { consumer, pick, fallback } in selectors {
        let pairs =
            pairs.iter().filter(|pair| consumer.as_ref().is_none_or(|name| *name == pair.consumer));
        let pairs = pairs.collect_vec();
        if let Pick::Live { environment: Some(name), .. } = pick {
            environments::named_in(db, "consumerVersionSelectors", name)?;
        }
        let found = contracts(db, &pairs, pick)?;
        chosen.extend(match fallback {
            Some(fallback) if found.is_empty() => contracts(db, &pairs, fallback)?,
            _ => found,
        });
    }
    Ok(chosen)
}

/// A consumer without a main branch still gets its newest work verified.
fn by_default(db: &mut Db, mut pairs: Vec<&Integration>) -> Result<Chosen> {
    let mut chosen = contracts(db, &pairs, &Pick::Live { environment: None, kind: None })?;
    for pick in [Pick::MainHead(RefKind::Branch), Pick::MainHead(RefKind::Tag)] {
        chosen.extend(contracts(db, &pairs, &pick)?);
        let heads = pick.versions(db, &pairs.iter().map(|pair| pair.consumer_id).collect_vec())?;
        let served: HashSet<_> = heads.iter().map(|head| head.application_id).collect();
        pairs.retain(|pair| !served.contains(&pair.consumer_id));
    }
    chosen.extend(contracts(db, &pairs, &Pick::Latest)?);
    Ok(chosen)
}

fn contracts(db: &mut Db, pairs: &[&Integration], pick: &Pick) -> Result<Chosen> {
    let found: Vec<Publication> = if *pick == Pick::Latest {
        // Alone of all picks, this means the latest contract and not the latest version.
        let latest = |(pair, kind): (&&Integration, _)| {
            db.publications(pair.id, kind, Among::All, Window::first(1))
        };
        pairs.iter().cartesian_product(ContractKind::ALL).map(latest).flatten_ok().try_collect()?
    } else {
        let versions =
            pick.versions(db, &pairs.iter().map(|pair| pair.consumer_id).collect_vec())?;
        let versions = versions.iter().map(|version| version.id).unique().collect_vec();
        let Some(pair) = pairs.first() else { return Ok(Vec::new()) };
        db.publications_for(pair.provider_id, &versions)?
    };
    let reason = pick.to_string();
    Ok(found.into_iter().map(|publication| (publication, reason.clone())).collect())
}

//! Which contracts a provider's build should verify, and which of them may fail without failing it.

mod pending;
mod profiles;
mod selector;
pub mod states;

use std::collections::{BTreeMap, HashMap};

use contract_model::ContractKind;
use contract_store::{Content, Db, Id, Integration, Publication, Time};
use itertools::Itertools;
pub use selector::Selector;

use self::pending::Line;
use super::{applications, registry};
use crate::error::Result;

#[derive(Default)]
pub struct Request {
    /// With none: each consumer's main branch, and what is deployed or released.
    pub selectors: Vec<Selector>,
    pub kinds: Vec<ContractKind>,
    pub provider_branch: Option<String>,
    pub provider_tags: Vec<String>,
    pub with_pending: bool,
    pub work_in_progress_since: Option<Time>,
}

/// One content to verify.
pub struct Selected {
    pub pair: Integration,
    pub content: Content,
    /// The consumer versions that have it, oldest first, each with why it was chosen.
    pub reasons: Vec<(Publication, String)>,
    /// Whether the provider has yet to pass it, if that was asked.
    pub is_pending: Option<bool>,
    pub is_work_in_progress: bool,
    /// What it depends on that is deprecated.
    pub warnings: Vec<String>,
}

pub fn select(db: &mut Db, provider: &str, request: &Request) -> Result<Vec<Selected>> {
    let provider = applications::find(db, provider)?;
    let pairs = db.integrations_of_provider(provider.id)?;
    let is_wanted = |publication: &Publication| request.kinds.contains(&publication.content.kind);
    let mut chosen = selector::choose(db, &pairs, &request.selectors)?;
    chosen.retain(|(publication, _)| is_wanted(publication));
    let for_profiles = profiles::choose(db, &provider, &pairs, request, &mut chosen)?;
    let mut selected = by_content(&pairs, chosen);

    let lines = Line::of_build(db, &provider, request)?;
    if request.with_pending {
        let contents = selected.values().map(|it| it.content).collect_vec();
        let pending = pending::unpassed(db, &lines, &contents, true)?;
        selected.iter_mut().for_each(|(id, it)| it.is_pending = Some(pending.contains(id)));
    }
    for (content, is_pending) in for_profiles {
        selected.entry(content).and_modify(|it| it.is_pending = Some(is_pending));
    }
    if let Some(since) = request.work_in_progress_since {
        let is_new =
            |found: &Publication| is_wanted(found) && !selected.contains_key(&found.content.id);
        let heads = pending::work_in_progress(db, &lines, &pairs, since, is_new)?;
        let heads =
            heads.into_iter().map(|head| (head, "at the head of a branch or tag".to_owned()));
        selected.extend(by_content(&pairs, heads.collect()).into_iter().map(|(id, found)| {
            (id, Selected { is_pending: Some(true), is_work_in_progress: true, ..found })
        }));
    }
    let contents = selected.values().map(|it| it.content).collect_vec();
    for (content, warning) in registry::warnings(db, &contents)? {
        selected.entry(content).and_modify(|it| it.warnings.push(warning.to_string()));
    }
    let order = |it: &Selected| (it.is_work_in_progress, it.pair.consumer.clone());
    Ok(selected.into_values().sorted_by_cached_key(order).collect())
}

fn by_content(
    pairs: &[Integration],
    mut chosen: Vec<(Publication, String)>,
) -> BTreeMap<Id, Selected> {
    let pairs: HashMap<_, _> = pairs.iter().map(|pair| (pair.id, pair)).collect();
    let mut selected = BTreeMap::new();
    chosen.sort_by_key(|(publication, _)| publication.version_id);
    for (publication, reason) in chosen {
        let content = publication.content;
        let new = || Selected {
            pair: pairs[&content.integration_id].clone(),
            content,
            reasons: Vec::new(),
            is_pending: None,
            is_work_in_progress: false,
            warnings: Vec::new(),
        };
        selected.entry(content.id).or_insert_with(new).reasons.push((publication, reason));
    }
    selected
}

//! The fixtures that profiles require or wait for, whichever consumer versions were asked for.

use std::collections::{HashMap, HashSet};

use contract_model::ContractKind;
use contract_store::{Application, Db, Id, Integration, Publication};

use super::Request;
use crate::{app::registry, error::Result};

/// Adds them to what is chosen, and says of the contents for which that decides it whether they
/// are pending: a required one never is, and one that is there only for a waiting profile always.
pub fn choose(
    db: &mut Db,
    provider: &Application,
    pairs: &[Integration],
    request: &Request,
    chosen: &mut Vec<(Publication, String)>,
) -> Result<HashMap<Id, bool>> {
    let mut is_pending = HashMap::new();
    if !request.kinds.contains(&ContractKind::Fixtures) {
        return Ok(is_pending);
    }
    let is_asked_for = |pair: &&Integration| {
        let mut consumers = request.selectors.iter().map(|selector| selector.consumer.as_ref());
        request.selectors.is_empty() || consumers.any(|it| it.is_none_or(|it| *it == pair.consumer))
    };
    let pairs: HashSet<Id> = pairs.iter().filter(is_asked_for).map(|pair| pair.id).collect();
    let others: HashSet<Id> = chosen.iter().map(|(it, _)| it.content.id).collect();
    for found in registry::to_verify(db, provider)? {
        let content = found.publication.content;
        if !pairs.contains(&content.integration_id) {
            continue;
        }
        if found.is_required {
            is_pending.insert(content.id, false);
        } else if !others.contains(&content.id) {
            is_pending.entry(content.id).or_insert(true);
        }
        let verb = if found.is_required { "requires" } else { "waits for" };
        chosen.push((found.publication, format!("that the profile `{}` {verb}", found.profile)));
    }
    Ok(is_pending)
}

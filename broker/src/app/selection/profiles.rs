//! The fixtures that profiles require or wait for, whichever consumer versions were asked for.

use std::collections::{HashMap, HashSet};

use contract_model::ContractKind;
use contract_store::{Application, Db, Id, Integration, Publication};

use super::Request;
use crate::{app::registry, error::Result};

/// Adds them to what is chosen, and says whether each is pending where that follows: a required one
/// never is, and one that a profile waits for always, unless a live consumer version has it.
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
    let wanted = registry::to_verify(db, provider)?;
    let waited_for = chosen.iter().map(|(it, _)| it).filter(|publication| {
        wanted
            .iter()
            .any(|it| !it.is_required && it.publication.content.id == publication.content.id)
    });
    let contents: HashMap<Id, Id> = waited_for.map(|it| (it.version_id, it.content.id)).collect();
    let live = db.live_environments(&Vec::from_iter(contents.keys().copied()))?;
    let live: HashSet<Id> = live.iter().map(|(version, _)| contents[version]).collect();
    for found in wanted {
        let content = found.publication.content;
        if !pairs.contains(&content.integration_id) {
            continue;
        }
        if found.is_required {
            is_pending.insert(content.id, false);
        } else if !live.contains(&content.id) {
            is_pending.entry(content.id).or_insert(true);
        }
        let verb = if found.is_required { "requires" } else { "waits for" };
        chosen.push((found.publication, format!("that the profile `{}` {verb}", found.profile)));
    }
    Ok(is_pending)
}

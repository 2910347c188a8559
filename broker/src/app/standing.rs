//! The versions that others must work with: the head of a main branch, and what is live.

use contract_store::{Db, Id, PlacementKind, RefKind, Version};
use itertools::Itertools;

use super::placements;
use crate::error::Result;

#[derive(Clone)]
pub struct Standing {
    pub version: Version,
    pub reasons: Vec<String>,
    /// Its name, if this is its head.
    pub main_branch: Option<String>,
    pub is_deployed: bool,
}

pub fn versions(db: &mut Db, applications: &[Id]) -> Result<Vec<Id>> {
    let live = db.live_placements(applications)?.into_iter().map(|live| live.version);
    let heads = db.main_heads(applications, RefKind::Branch)?;
    Ok(live.chain(heads).map(|version| version.id).unique().collect())
}

/// The head comes first.
pub fn with_reasons(db: &mut Db, application: Id) -> Result<Vec<Standing>> {
    let mut found: Vec<Standing> = Vec::new();
    for version in db.main_heads(&[application], RefKind::Branch)? {
        let main_branch = db.application_by_id(application)?.details.main_branch;
        let reasons = vec!["latest from main branch".to_owned()];
        found.push(Standing { version, reasons, main_branch, is_deployed: false });
    }
    let live = db.live_placements(&[application])?;
    for (placement, environment) in placements::with_environments(db, live)? {
        let (version, is_deployed) =
            (placement.version, placement.kind == PlacementKind::Deployment);
        let how = if is_deployed { "deployed" } else { "released" };
        let reason = format!("{how} in {}", environment.details.name);
        match found.iter_mut().find(|known| known.version.id == version.id) {
            Some(known) if known.reasons.contains(&reason) => {}
            Some(known) => {
                known.reasons.push(reason);
                known.is_deployed |= is_deployed;
            }
            None => found.push(Standing {
                version,
                reasons: vec![reason],
                main_branch: None,
                is_deployed,
            }),
        }
    }
    Ok(found)
}

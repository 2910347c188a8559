//! Warnings to whoever depends on what is deprecated.

use std::collections::HashSet;

use contract_model::registry::{Deprecation, Pin, Role};
use contract_store::{Content, Db, Environment, Id, Version};
use itertools::Itertools;

use super::{is_fixtures, snapshot, today};
use crate::{
    app::{Level, Notice},
    error::Result,
};

/// What the registry has to say about a version's contracts. An error makes the verdict no.
pub fn remarks(
    db: &mut Db,
    subject: &Version,
    environment: Option<&Environment>,
    contents: &[Content],
) -> Result<Vec<Notice>> {
    let warnings = warnings(db, contents)?;
    if warnings.is_empty() {
        return Ok(Vec::new());
    }
    let own: HashSet<Id> =
        db.publications_of(&[subject.id])?.iter().map(|it| it.content.id).collect();
    let has_been_there = (db.placements_of(&[subject.id])?.iter())
        .any(|placed| environment.is_none_or(|target| target.id == placed.environment_id));
    let notices = warnings.iter().map(|(content, warning)| {
        if !own.contains(content) {
            return Level::Warning.says(format!("A consumer's fixtures: {warning}"));
        }
        let level = if warning.blocks(has_been_there) { Level::Error } else { Level::Warning };
        level.says(warning.to_string())
    });
    Ok(notices.unique_by(|notice| notice.text.clone()).collect())
}

/// What these contents depend on that is deprecated or retired, each with its content.
pub fn warnings(db: &mut Db, contents: &[Content]) -> Result<Vec<(Id, Deprecation)>> {
    let ids = contents.iter().filter(|it| is_fixtures(it)).map(|it| it.id).unique().collect_vec();
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let stored = snapshot::current(db)?;
    if stored.registry.schemas.is_empty() && stored.registry.profiles.is_empty() {
        return Ok(Vec::new());
    }
    let today = today(db);
    let needed = db.pins(&ids)?.into_iter().filter(|(_, pin)| pin.role != Role::Allowed);
    let warning = |(content, pin): (Id, Pin)| {
        Some((content, stored.registry.deprecations([pin.name], today).pop()?))
    };
    Ok(needed.filter_map(warning).collect())
}

//! What is live where, and what was.

use contract_store::{Db, Environment, Placement, Window, overview::Whose};
use itertools::Itertools;

use crate::{
    app::{applications, environments, placements},
    error::Result,
};

pub struct Grid {
    pub environments: Vec<Environment>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub application: String,
    /// For each environment, newest first.
    pub cells: Vec<Vec<Placement>>,
}

pub fn grid(db: &mut Db, search: &str, window: Window) -> Result<Grid> {
    let mut environments = db.environments()?;
    environments.sort_by_key(|it| it.details.production);
    let (ids, names): (Vec<_>, Vec<_>) = db.live_names(search, window)?.into_iter().unzip();
    let live = db.live_placements(&ids)?.into_iter().sorted_by_key(|it| -it.id);
    let mut cells = live.into_group_map_by(|it| (it.version.application_id, it.environment_id));
    let rows = ids.into_iter().zip(names).map(|(id, application)| {
        let cell = |it: &Environment| cells.remove(&(id, it.id)).unwrap_or_default();
        Row { application, cells: environments.iter().map(cell).collect() }
    });
    Ok(Grid { rows: rows.collect(), environments })
}

/// Of an application, or else of an environment, or else of all. Newest first.
pub fn history(
    db: &mut Db,
    application: Option<&str>,
    environment: Option<&str>,
    window: Window,
) -> Result<Vec<(Placement, Environment)>> {
    let whose = match (application, environment) {
        (Some(name), _) => Whose::Application(applications::find(db, name)?.id),
        (_, Some(name)) => Whose::Environment(environments::find(db, name)?.id),
        _ => Whose::All,
    };
    let found = db.newest_placements(whose, window)?;
    placements::with_environments(db, found)
}

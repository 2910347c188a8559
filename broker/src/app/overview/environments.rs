//! What is live where, and what was.

use contract_store::{Db, Environment, Placement, Window, overview::Past};
use itertools::Itertools;

use crate::{
    app::{Page, applications, environments, placements},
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

pub fn grid(db: &mut Db) -> Result<Grid> {
    let mut environments = db.environments()?;
    environments.sort_by_key(|it| it.details.production);
    let live = live(db, &environments)?.into_iter().into_group_map_by(|it| it.application.clone());
    let rows = live.into_iter().map(|(application, placed)| {
        let cell = |environment: &Environment| {
            placed.iter().filter(|it| it.environment_id == environment.id).cloned().collect()
        };
        Row { cells: environments.iter().map(cell).collect(), application }
    });
    let rows =
        rows.sorted_by_cached_key(|row| (row.application.to_lowercase(), row.application.clone()));
    Ok(Grid { rows: rows.collect(), environments })
}

fn live(db: &mut Db, environments: &[Environment]) -> Result<Vec<Placement>> {
    Ok(environments.iter().map(|it| db.live_placements_in(it.id)).flatten_ok().try_collect()?)
}

/// Of an application, or else of an environment, or else of all. Newest first.
pub fn history(
    db: &mut Db,
    application: Option<&str>,
    environment: Option<&str>,
    window: Window,
) -> Result<Vec<(Placement, Environment)>> {
    let (of, mut all) = match (application, environment) {
        (Some(name), _) => {
            let id = applications::find(db, name)?.id;
            (Past::Application(id), db.live_placements(&[id])?)
        }
        (_, Some(name)) => {
            let id = environments::find(db, name)?.id;
            (Past::Environment(id), db.live_placements_in(id)?)
        }
        _ => {
            let environments = db.environments()?;
            (Past::All, live(db, &environments)?)
        }
    };
    all.append(&mut db.past_placements(of, window.offset + window.limit)?);
    all.sort_by_key(|placement| -placement.id);
    placements::with_environments(db, Page::of(all, window).items)
}

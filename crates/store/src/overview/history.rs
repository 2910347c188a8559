use diesel::{dsl::exists, prelude::*};

use crate::{
    Content, Db, Id, Placement, Result, Window,
    connection::{load_each, run},
    schema::{contents, placements},
    tables::{contents::COLUMNS, placements::all},
};

#[derive(Clone, Copy)]
pub enum Whose {
    All,
    Application(Id),
    Environment(Id),
}

impl Db {
    /// Deployments and releases, live or ended, newest first.
    pub fn newest_placements(&mut self, of: Whose, window: Window) -> Result<Vec<Placement>> {
        let newest = placements::table.select(placements::id).order(placements::id.desc());
        let newest = newest.limit(window.offset + window.limit);
        // Each half has its own indexes.
        let live = newest.filter(placements::ended_at.is_null());
        let ended = newest.filter(placements::ended_at.is_not_null());
        let halves: [Vec<Id>; 2] = match of {
            Whose::All => [run!(self, newest, load)?, Vec::new()],
            Whose::Application(id) => {
                let is_own = placements::application_id.eq(id);
                [run!(self, live.filter(is_own), load)?, run!(self, ended.filter(is_own), load)?]
            }
            Whose::Environment(id) => {
                let is_own = placements::environment_id.eq(id);
                [run!(self, live.filter(is_own), load)?, run!(self, ended.filter(is_own), load)?]
            }
        };
        let mut ids = halves.concat();
        ids.sort_by_key(|id| -id);
        let page = ids.into_iter().skip(window.offset as usize).take(window.limit as usize);
        let page = Vec::from_iter(page);
        load_each!(self, all().order(placements::id.desc()), placements::id, &page)
    }

    pub fn has_live_placements(&mut self, environment: Id) -> Result<bool> {
        let is_live =
            placements::environment_id.eq(environment).and(placements::ended_at.is_null());
        run!(self, diesel::select(exists(placements::table.filter(is_live))), get_result)
    }

    pub fn content_by_id(&mut self, id: Id) -> Result<Content> {
        run!(self, contents::table.find(id).select(COLUMNS), get_result)
    }
}

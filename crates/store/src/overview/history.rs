use diesel::prelude::*;

use crate::{
    Content, Db, Id, Placement, Result,
    connection::run,
    schema::{contents, integrations, placements},
    tables::{contents::COLUMNS, placements::all},
};

/// Whose history is wanted.
#[derive(Clone, Copy)]
pub enum Past {
    All,
    Application(Id),
    Environment(Id),
}

impl Db {
    /// Deployments and releases that have ended, newest first.
    pub fn past_placements(&mut self, of: Past, most: i64) -> Result<Vec<Placement>> {
        let query = all().filter(placements::ended_at.is_not_null());
        let query = query.order(placements::id.desc()).limit(most);
        match of {
            Past::All => run!(self, query, load),
            Past::Application(id) => {
                run!(self, query.filter(placements::application_id.eq(id)), load)
            }
            Past::Environment(id) => {
                run!(self, query.filter(placements::environment_id.eq(id)), load)
            }
        }
    }

    /// With its consumer's id.
    pub fn content_with_consumer(&mut self, id: Id) -> Result<(Content, Id)> {
        let pair = integrations::table.on(integrations::id.eq(contents::integration_id));
        let query = contents::table.inner_join(pair).filter(contents::id.eq(id));
        run!(self, query.select((COLUMNS, integrations::consumer_id)), get_result)
    }
}

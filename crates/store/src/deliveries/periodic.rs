use diesel::prelude::*;

use super::schema::periodic_jobs;
use crate::{Db, Result, Time, connection::run};

impl Db {
    /// Whether the job is due. If so, it is not due again until `next`.
    pub fn claim_periodic_job(&mut self, name: &str, next: Time) -> Result<bool> {
        let query = periodic_jobs::table.find(name).select(periodic_jobs::due_at);
        let due_at: Option<Time> = run!(self, query, optional)?;
        if due_at > Some(self.now) {
            return Ok(false);
        }
        let change = periodic_jobs::due_at.eq(next);
        let insert = diesel::insert_into(periodic_jobs::table)
            .values((periodic_jobs::name.eq(name), change));
        run!(self, insert.on_conflict(periodic_jobs::name).do_update().set(change), execute)?;
        Ok(true)
    }

    /// Moves the end of a claim, unless someone else has claimed the job since.
    pub fn extend_claim(&mut self, name: &str, held_until: Time, until: Time) -> Result<bool> {
        let row = periodic_jobs::table.find(name).filter(periodic_jobs::due_at.eq(held_until));
        Ok(run!(self, diesel::update(row).set(periodic_jobs::due_at.eq(until)), execute)? > 0)
    }
}

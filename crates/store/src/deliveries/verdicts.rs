//! What is needed to notice that an answer of the gate has changed.

use diesel::prelude::*;

use super::schema::{doubts, known_verdicts as verdicts};
use crate::{
    Db, Id, RefKind, Result, Time,
    connection::run,
    schema::{applications, refs, versions},
};

impl Db {
    pub fn raise_doubt(&mut self, about: &str, due_at: Time) -> Result<()> {
        run!(self, diesel::delete(doubts::table.filter(doubts::about.eq(about))), execute)?;
        let row = (doubts::about.eq(about), doubts::due_at.eq(due_at));
        run!(self, diesel::insert_into(doubts::table).values(row), execute).map(drop)
    }

    /// Oldest first.
    pub fn due_doubts(&mut self, most: i64) -> Result<Vec<(Id, String)>> {
        let query = doubts::table.filter(doubts::due_at.le(self.now)).order(doubts::id);
        run!(self, query.limit(most).select((doubts::id, doubts::about)), load)
    }

    /// False if another replica has settled it, or if it has been raised again.
    pub fn settle_doubt(&mut self, id: Id) -> Result<bool> {
        Ok(run!(self, diesel::delete(doubts::table.find(id)), execute)? > 0)
    }

    /// Stores a verdict, and gives the one before it.
    pub fn swap_known_verdict(
        &mut self,
        version: Id,
        environment: &str,
        verdict: &str,
    ) -> Result<Option<String>> {
        let query = verdicts::table.find((version, environment)).select(verdicts::verdict);
        let before: Option<String> = run!(self, query, optional)?;
        if before.as_deref() != Some(verdict) {
            let change = verdicts::verdict.eq(verdict);
            let key = (verdicts::version_id.eq(version), verdicts::environment.eq(environment));
            let upsert = diesel::insert_into(verdicts::table)
                .values((key, change))
                .on_conflict((verdicts::version_id, verdicts::environment));
            run!(self, upsert.do_update().set(change), execute)?;
        }
        Ok(before)
    }

    /// The heads of an application's branches that were built since some time, newest first.
    pub fn branch_heads_since(
        &mut self,
        application: Id,
        since: Time,
        most: i64,
    ) -> Result<Vec<Id>> {
        let heads = refs::table
            .filter(refs::head_id.eq(versions::id.nullable()))
            .filter(refs::kind.eq(RefKind::Branch));
        // The newest version from before then bounds the walk through the index.
        let own = versions::table.filter(versions::application_id.eq(application));
        let newest_first = own.order(versions::id.desc()).select(versions::id);
        let older = newest_first.filter(versions::created_at.lt(since));
        let older: Option<Id> = run!(self, older, optional)?;
        let recent = newest_first.filter(versions::id.gt(older.unwrap_or_default()));
        run!(self, recent.filter(diesel::dsl::exists(heads)).limit(most), load)
    }

    pub fn name_of_application(&mut self, id: Id) -> Result<Option<String>> {
        run!(self, applications::table.find(id).select(applications::name), optional)
    }
}

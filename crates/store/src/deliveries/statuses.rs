//! Commits, and the status that each has or is to get.

use contract_model::api::deliveries::CommitState;
use diesel::{dsl::exists, prelude::*};

use super::schema::{commit_statuses as statuses, commits};
use crate::{Db, Id, RefKind, Result, Time, connection::run, schema::refs};

#[derive(Clone, PartialEq, Queryable, Insertable, AsChangeset)]
#[diesel(table_name = statuses, primary_key(application_id, sha), treat_none_as_null = true)]
pub struct CommitStatus {
    pub application_id: Id,
    pub sha: String,
    pub version_id: Id,
    /// The environment whose explanation it links to.
    pub environment: Option<String>,
    #[diesel(deserialize_as = String, serialize_as = String)]
    pub wanted: CommitState,
    pub description: String,
    pub sent: Option<String>,
    pub requests: i32,
    pub attempts: i32,
    pub error: Option<String>,
    pub due_at: Time,
}

impl Db {
    pub fn commit_sha(&mut self, version: Id) -> Result<Option<String>> {
        run!(self, commits::table.find(version).select(commits::sha), optional)
    }

    /// The version no longer speaks for any other commit.
    pub fn save_commit_sha(&mut self, version: Id, sha: &str) -> Result<()> {
        let change = commits::sha.eq(sha);
        let insert =
            diesel::insert_into(commits::table).values((commits::version_id.eq(version), change));
        run!(self, insert.on_conflict(commits::version_id).do_update().set(change), execute)?;
        let others = statuses::version_id.eq(version).and(statuses::sha.ne(sha));
        run!(self, diesel::delete(statuses::table.filter(others)), execute).map(drop)
    }

    pub fn commit_status(&mut self, application: Id, sha: &str) -> Result<Option<CommitStatus>> {
        run!(self, statuses::table.find((application, sha)), optional)
    }

    /// Newest version first.
    pub fn commit_statuses(&mut self, application: Id, most: i64) -> Result<Vec<CommitStatus>> {
        let query = statuses::table.filter(statuses::application_id.eq(application));
        run!(self, query.order(statuses::version_id.desc()).limit(most), load)
    }

    /// Newest first.
    pub fn versions_with_pending_status(&mut self, application: Id, most: i64) -> Result<Vec<Id>> {
        let query = statuses::table
            .filter(statuses::application_id.eq(application))
            .filter(statuses::wanted.eq(CommitState::Pending.word()))
            .select(statuses::version_id);
        run!(self, query.order(statuses::version_id.desc()).limit(most), load)
    }

    pub fn branch_heads_with_success(&mut self, application: Id) -> Result<Vec<Id>> {
        let success = statuses::table
            .filter(statuses::version_id.nullable().eq(refs::head_id))
            .filter(statuses::wanted.eq(CommitState::Success.word()));
        let query = refs::table
            .filter(refs::application_id.eq(application).and(refs::kind.eq(RefKind::Branch)))
            .filter(exists(success));
        run!(self, query.select(refs::head_id.assume_not_null()), load)
    }

    /// Of those that are due, that of the newest version: somebody is waiting for it.
    pub fn next_commit_status(&mut self, application: Id) -> Result<CommitStatus> {
        let is_due = statuses::application_id.eq(application).and(statuses::due_at.le(self.now));
        run!(self, statuses::table.filter(is_due).order(statuses::version_id.desc()), first)
    }

    pub fn save_commit_status(&mut self, status: CommitStatus) -> Result<()> {
        let insert = diesel::insert_into(statuses::table).values(status.clone());
        let key = (statuses::application_id, statuses::sha);
        run!(self, insert.on_conflict(key).do_update().set(status), execute).map(drop)
    }

    pub fn retry_commit_statuses(&mut self, application: Id) -> Result<()> {
        let failed = statuses::application_id.eq(application).and(statuses::error.is_not_null());
        let change = (statuses::attempts.eq(0), statuses::due_at.eq(self.now));
        run!(self, diesel::update(statuses::table.filter(failed)).set(change), execute).map(drop)
    }

    pub fn delete_commit_statuses(&mut self, application: Id) -> Result<()> {
        let all = statuses::table.filter(statuses::application_id.eq(application));
        run!(self, diesel::delete(all), execute).map(drop)
    }
}

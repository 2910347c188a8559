use contract_model::api::deliveries::CodeHost;
use diesel::{dsl::exists, prelude::*};

use super::schema::{commit_statuses, repositories};
use crate::{Db, Id, Result, Time, connection::run};

/// Where an application's commit statuses go.
#[derive(Clone, Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = repositories, primary_key(application_id), treat_none_as_null = true)]
pub struct Repository {
    pub application_id: Id,
    #[diesel(deserialize_as = String, serialize_as = String)]
    pub kind: CodeHost,
    pub endpoint: String,
    pub secret: String,
    pub username: Option<String>,
    pub environments: String,
    pub status_name: String,
    pub base_url: String,
    pub paused_until: Time,
}

impl Db {
    pub fn repository(&mut self, application: Id) -> Result<Option<Repository>> {
        run!(self, repositories::table.find(application).select(Repository::as_select()), optional)
    }

    pub fn repositories(&mut self) -> Result<Vec<Repository>> {
        run!(self, repositories::table.select(Repository::as_select()), load)
    }

    pub fn save_repository(&mut self, repository: Repository) -> Result<()> {
        self.features = None;
        let insert = diesel::insert_into(repositories::table).values(repository.clone());
        let upsert = insert.on_conflict(repositories::application_id).do_update().set(repository);
        run!(self, upsert, execute).map(drop)
    }

    /// Its statuses go with it.
    pub fn delete_repository(&mut self, application: Id) -> Result<()> {
        run!(self, diesel::delete(repositories::table.find(application)), execute).map(drop)
    }

    /// Those with a status that is due and none in flight, the longest unserved first.
    pub fn due_repositories(&mut self, most: i64) -> Result<Vec<Repository>> {
        let due = commit_statuses::table
            .filter(commit_statuses::application_id.eq(repositories::application_id))
            .filter(commit_statuses::due_at.le(self.now));
        let query = repositories::table
            .filter(repositories::busy_until.le(self.now))
            .filter(repositories::paused_until.le(self.now).and(exists(due)))
            .order(repositories::busy_until);
        run!(self, query.limit(most).select(Repository::as_select()), load)
    }

    pub fn occupy_repository(&mut self, application: Id, until: Time) -> Result<()> {
        let row = repositories::table.find(application);
        run!(self, diesel::update(row).set(repositories::busy_until.eq(until)), execute).map(drop)
    }

    /// Says whether the claim that ran until `held` was still the current one.
    pub fn release_repository(&mut self, application: Id, held: Time) -> Result<bool> {
        let row = repositories::table.find(application).filter(repositories::busy_until.eq(held));
        Ok(run!(self, diesel::update(row).set(repositories::busy_until.eq(self.now)), execute)? > 0)
    }

    /// Hosts limit a token, whichever repository it is used on.
    pub fn pause_repositories(&mut self, secret: &str, until: Time) -> Result<()> {
        let rows = repositories::table.filter(repositories::secret.eq(secret));
        let update = diesel::update(rows).set(repositories::paused_until.eq(until));
        run!(self, update, execute).map(drop)
    }
}

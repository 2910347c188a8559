use diesel::prelude::*;

use super::schema::requirements;
use crate::{Db, Id, Result, connection::run};

/// A consumer's fixture set that a live profile requires of its provider.
#[derive(Clone, Debug, Queryable, Insertable)]
#[diesel(table_name = requirements, treat_none_as_default_value = false)]
pub struct Requirement {
    pub profile: String,
    pub consumer_id: Id,
    pub provider_id: Id,
    pub content_id: Id,
}

impl Db {
    pub fn requirements(&mut self) -> Result<Vec<Requirement>> {
        run!(self, requirements::table, load)
    }

    pub fn requirements_of_provider(&mut self, provider: Id) -> Result<Vec<Requirement>> {
        run!(self, requirements::table.filter(requirements::provider_id.eq(provider)), load)
    }

    pub fn requirements_of_consumer(&mut self, consumer: Id) -> Result<Vec<Requirement>> {
        run!(self, requirements::table.filter(requirements::consumer_id.eq(consumer)), load)
    }

    pub fn required_contents(&mut self, provider: Id) -> Result<Vec<Id>> {
        let query = requirements::table.filter(requirements::provider_id.eq(provider));
        run!(self, query.select(requirements::content_id).distinct(), load)
    }

    /// Replaces what the profile required of the same consumer.
    pub fn require(&mut self, requirement: &Requirement) -> Result<()> {
        let upsert = diesel::insert_into(requirements::table)
            .values(requirement)
            .on_conflict((requirements::profile, requirements::consumer_id))
            .do_update()
            .set(requirements::content_id.eq(requirement.content_id));
        run!(self, upsert, execute).map(drop)
    }

    pub fn lift(&mut self, requirement: &Requirement) -> Result<()> {
        let row = requirements::table.find((&requirement.profile, requirement.consumer_id));
        run!(self, diesel::delete(row), execute).map(drop)
    }
}

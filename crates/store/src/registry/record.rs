//! What is never changed or deleted: each change of state, and each revision of a schema.

use contract_model::{
    Digest,
    registry::Change,
    schema::{SchemaName, Schemas},
};
use diesel::prelude::*;

use super::{
    from_json,
    schema::{registry_changes as changes, schema_revisions as revisions},
    to_json,
};
use crate::{Db, Result, Time, connection::run};

pub struct Recorded {
    pub change: Change,
    pub at: Time,
}

pub struct Revision {
    /// The schema, and all that it referred to at the time.
    pub schemas: Schemas,
    pub at: Time,
}

impl Db {
    pub fn record_change(&mut self, change: &Change) -> Result<()> {
        let insert = diesel::insert_into(changes::table).values((
            changes::name.eq(&change.name),
            changes::change.eq(to_json(change)),
            changes::created_at.eq(self.now),
        ));
        run!(self, insert, execute).map(drop)
    }

    /// Oldest first.
    pub fn registry_changes(&mut self, name: &str) -> Result<Vec<Recorded>> {
        let query = changes::table.filter(changes::name.eq(name)).order(changes::id);
        let rows: Vec<(String, Time)> =
            run!(self, query.select((changes::change, changes::created_at)), load)?;
        rows.into_iter().map(|(json, at)| Ok(Recorded { change: from_json(&json)?, at })).collect()
    }

    pub fn record_revision(&mut self, name: &SchemaName, schemas: &Schemas) -> Result<()> {
        let insert = diesel::insert_into(revisions::table).values((
            revisions::name.eq(name.to_string()),
            revisions::digest.eq(Digest::of_json(&schemas[name]).to_string()),
            revisions::schemas.eq(to_json(schemas)),
            revisions::created_at.eq(self.now),
        ));
        run!(self, insert, execute).map(drop)
    }

    /// Oldest first.
    pub fn revisions(&mut self, name: &SchemaName) -> Result<Vec<Revision>> {
        let query = revisions::table.filter(revisions::name.eq(name.to_string()));
        let query = query.order(revisions::id).select((revisions::schemas, revisions::created_at));
        let rows: Vec<(String, Time)> = run!(self, query, load)?;
        rows.into_iter().map(|(json, at)| Ok(Revision { schemas: from_json(&json)?, at })).collect()
    }
}

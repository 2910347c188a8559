//! Each script moves all that hangs on the row `:from` to the row `:into`, and deletes the first.
//! A new table that refers to one of these rows needs a line in its script.

use diesel::{prelude::*, sql_types::BigInt};

use crate::{Db, Id, Result, connection::run};

const APPLICATION: &str = include_str!("merge/application.sql");
const CONTENT: &str = include_str!("merge/content.sql");
const DOCUMENT: &str = include_str!("merge/document.sql");
const INTEGRATION: &str = include_str!("merge/integration.sql");
const REF: &str = include_str!("merge/ref.sql");
const VERSION: &str = include_str!("merge/version.sql");

#[derive(QueryableByName)]
struct Twins {
    #[diesel(sql_type = BigInt)]
    one: Id,
    #[diesel(sql_type = BigInt)]
    other: Id,
}

impl Db {
    /// The versions of two applications that have the same number.
    pub fn twin_versions(&mut self, from: Id, into: Id) -> Result<Vec<(Id, Id)>> {
        self.twins("versions", "application_id", &["number"], from, into)
    }

    /// Where both sides have a row for one thing, one is dropped: the caller has seen that they agree.
    pub fn merge_application(&mut self, from: Id, into: Id) -> Result<()> {
        for (side, partner) in [("consumer_id", "provider_id"), ("provider_id", "consumer_id")] {
            for (from, into) in self.twins("integrations", side, &[partner], from, into)? {
                let contents = self.twins("contents", "integration_id", &["digest"], from, into)?;
                self.fold(CONTENT, contents)?;
                self.fold(INTEGRATION, [(from, into)])?;
            }
            self.command(&format!(
                "UPDATE integrations SET {side} = {into} WHERE {side} = {from}"
            ))?;
        }
        let documents =
            self.twins("openapi_documents", "application_id", &["digest"], from, into)?;
        self.fold(DOCUMENT, documents)?;
        let refs = self.twins("refs", "application_id", &["kind", "name"], from, into)?;
        self.fold(REF, refs)?;
        // A version keeps the place at which the broker first heard of it.
        let versions = self.twin_versions(from, into)?;
        self.fold(VERSION, versions.into_iter().map(|(a, b)| (a.max(b), a.min(b))))?;
        self.fold(APPLICATION, [(from, into)])?;
        self.resettle_all(into)
    }

    /// The rows of two owners that have the same key.
    fn twins(
        &mut self,
        table: &str,
        owner: &str,
        key: &[&str],
        from: Id,
        into: Id,
    ) -> Result<Vec<(Id, Id)>> {
        let same = Vec::from_iter(key.iter().map(|it| format!("a.{it} = b.{it}"))).join(" AND ");
        let sql = format!(
            "SELECT a.id AS one, b.id AS other FROM {table} a JOIN {table} b ON {same}
            WHERE a.{owner} = {from} AND b.{owner} = {into}"
        );
        let rows: Vec<Twins> = run!(self, diesel::sql_query(&sql), load)?;
        Ok(rows.into_iter().map(|row| (row.one, row.other)).collect())
    }

    fn fold(&mut self, script: &str, pairs: impl IntoIterator<Item = (Id, Id)>) -> Result<()> {
        pairs.into_iter().try_for_each(|(from, into)| {
            self.command(
                &script.replace(":from", &from.to_string()).replace(":into", &into.to_string()),
            )
        })
    }
}

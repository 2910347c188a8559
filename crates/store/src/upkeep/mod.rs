//! Removing old history, and moving one application into another. Both reach across every
//! feature's tables, so they are written in the SQL that the two databases share.

mod merging;
mod names;
mod removal;

use diesel::{prelude::*, sql_types::BigInt};
pub use removal::Unused;

use crate::{Db, Id, Result, connection::run};

#[derive(QueryableByName)]
struct Row {
    #[diesel(sql_type = BigInt)]
    id: Id,
}

impl Db {
    /// Only numbers are ever written into the text of a query.
    fn ids(&mut self, sql: &str) -> Result<Vec<Id>> {
        let rows: Vec<Row> = run!(self, diesel::sql_query(sql), load)?;
        Ok(rows.into_iter().map(|row| row.id).collect())
    }
}

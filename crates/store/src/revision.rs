use diesel::prelude::*;
use uuid::Uuid;

use crate::{Db, Result, connection::run};

diesel::table! {
    revision {
        id -> BigInt,
        number -> BigInt,
    }
}

/// The number is random, so that none comes back after the database has been restored.
pub(crate) fn renewal() -> String {
    let (number, _) = Uuid::new_v4().as_u64_pair();
    format!("UPDATE revision SET number = {} WHERE id = 1", number >> 1)
}

impl Db {
    /// A number that every write changes, on whichever replica.
    pub fn revision(&mut self) -> Result<i64> {
        run!(self, revision::table.find(1).select(revision::number), get_result)
    }
}

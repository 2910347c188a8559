use diesel::prelude::*;

use crate::{Db, Result, connection::run};

diesel::table! {
    revision {
        id -> BigInt,
        number -> BigInt,
    }
}

impl Db {
    pub(crate) fn revision(&mut self) -> Result<i64> {
        run!(self, revision::table.find(1).select(revision::number), get_result)
    }

    pub(crate) fn advance_revision(&mut self) -> Result<()> {
        let update =
            diesel::update(revision::table.find(1)).set(revision::number.eq(revision::number + 1));
        run!(self, update, execute).map(drop)
    }
}

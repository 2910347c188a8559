//! Telling whether anything was written, by any replica. Both databases keep track of that
//! themselves, so it costs writers nothing.

use std::sync::Mutex;

use diesel::{dsl::sql, prelude::*, sql_types::Text};

use crate::{
    Db, Result,
    connection::{Backend, run},
};

table! { pragma_data_version (data_version) { data_version -> BigInt } }
table! { pragma_database_list (name) { name -> Text, file -> Text } }

/// SQLite counts commits for each connection apart, so it is always this one that asks.
static WATCHER: Mutex<Option<Db>> = Mutex::new(None);

/// Two are equal only if nothing was committed between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Edition(String);

impl Db {
    pub fn edition(&mut self) -> Result<Edition> {
        if let Backend::Postgres(connection) = &mut self.backend {
            let snapshot = diesel::select(sql::<Text>("pg_current_snapshot()::text"));
            return Ok(Edition(snapshot.get_result(connection)?));
        }
        let mut kept = WATCHER.lock().expect("nothing panics under this lock");
        let watcher = match &mut *kept {
            Some(watcher) => watcher,
            None => {
                let main = pragma_database_list::table.find("main");
                let file: String = run!(self, main.select(pragma_database_list::file), first)?;
                kept.insert(Self::connect(&file)?)
            }
        };
        let (commits,): (i64,) = run!(watcher, pragma_data_version::table, first)?;
        Ok(Edition(commits.to_string()))
    }
}

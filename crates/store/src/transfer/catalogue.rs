//! The tables and columns that a database says it has.

use diesel::{prelude::*, sql_types::Text};
use serde::de::DeserializeOwned;

use crate::{Db, Error, Id, Result, connection::run, migrations::LEDGER};

/// Table, column, type, and place in the primary key (0 for none).
const SQLITE_COLUMNS: &str = "
    SELECT json_array(t.name, c.name, upper(c.type), c.pk) AS text
    FROM sqlite_master t, pragma_table_info(t.name) c
    WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' ORDER BY t.name, c.cid";
const POSTGRES_COLUMNS: &str = "
    SELECT json_build_array(t.relname, c.attname, upper(format_type(c.atttypid, NULL)),
        coalesce(array_position(k.conkey, c.attnum), 0))::text AS text
    FROM pg_class t
    JOIN pg_namespace n ON n.oid = t.relnamespace AND n.nspname = current_schema()
    JOIN pg_attribute c ON c.attrelid = t.oid AND c.attnum > 0 AND NOT c.attisdropped
    LEFT JOIN pg_constraint k ON k.conrelid = t.oid AND k.contype = 'p'
    WHERE t.relkind = 'r' ORDER BY t.relname, c.attnum";

/// A table, and one that it refers to.
const SQLITE_REFERENCES: &str = r#"
    SELECT json_array(t.name, k."table") AS text
    FROM sqlite_master t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table'"#;
const POSTGRES_REFERENCES: &str = "
    SELECT json_build_array(t.relname, p.relname)::text AS text
    FROM pg_constraint k JOIN pg_class t ON t.oid = k.conrelid JOIN pg_class p ON p.oid = k.confrelid
    JOIN pg_namespace n ON n.oid = t.relnamespace AND n.nspname = current_schema()";

pub(crate) struct Table {
    pub name: String,
    pub columns: Vec<Column>,
}

pub(crate) struct Column {
    pub name: String,
    pub sql_type: String,
    pub place_in_key: u32,
}

/// The row of any query that is put together at run time.
#[derive(QueryableByName)]
pub(super) struct TextRow {
    #[diesel(sql_type = Text)]
    pub text: String,
}

pub(super) fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

pub(super) fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

impl Db {
    /// Runs a query whose one column is named `text`.
    pub(crate) fn texts(&mut self, sql: &str) -> Result<Vec<String>> {
        let rows: Vec<TextRow> = run!(self, diesel::sql_query(sql), load)?;
        Ok(rows.into_iter().map(|row| row.text).collect())
    }

    fn values<T: DeserializeOwned>(&mut self, sql: &str) -> Result<Vec<T>> {
        let parse = |text: &String| serde_json::from_str(text);
        let values: serde_json::Result<_> = self.texts(sql)?.iter().map(parse).collect();
        values.map_err(|error| Error::Failed(error.to_string()))
    }

    pub(crate) fn tables(&mut self) -> Result<Vec<Table>> {
        let mut tables: Vec<Table> = Vec::new();
        let columns = self.values(self.dialect(SQLITE_COLUMNS, POSTGRES_COLUMNS))?;
        for (table, name, sql_type, place_in_key) in columns {
            let column = Column { name, sql_type, place_in_key };
            match tables.last_mut() {
                Some(last) if last.name == table => last.columns.push(column),
                _ => tables.push(Table { name: table, columns: vec![column] }),
            }
        }
        Ok(tables)
    }

    /// The tables that hold data, each after those that it refers to.
    pub(super) fn tables_in_order(&mut self) -> Result<Vec<Table>> {
        let mut references: Vec<(String, String)> =
            self.values(self.dialect(SQLITE_REFERENCES, POSTGRES_REFERENCES))?;
        references.retain(|(child, parent)| child != parent);
        let (mut waiting, mut ordered) = (self.tables()?, Vec::new());
        waiting.retain(|table| table.name != LEDGER);
        while let Some(first) = waiting.first() {
            let is_free = |table: &Table| references.iter().all(|(child, _)| *child != table.name);
            let circle = || Error::Failed(format!("`{}` refers to a circle of tables", first.name));
            let free = waiting.iter().position(is_free).ok_or_else(circle)?;
            let table = waiting.remove(free);
            references.retain(|(_, parent)| *parent != table.name);
            ordered.push(table);
        }
        Ok(ordered)
    }

    pub(super) fn count_rows(&mut self, table: &str) -> Result<u64> {
        let sql = format!("SELECT CAST(count(*) AS TEXT) AS text FROM {}", identifier(table));
        Ok(self.values(&sql)?.pop().unwrap_or_default())
    }

    /// The highest id that the table has given out, even to a row that is gone.
    pub(super) fn last_id(&mut self, table: &str) -> Result<Option<Id>> {
        let name = literal(table);
        let sqlite =
            format!("SELECT CAST(seq AS TEXT) AS text FROM sqlite_sequence WHERE name = {name}");
        let postgres = format!(
            "SELECT coalesce(pg_sequence_last_value(name::regclass)::text, 'null') AS text FROM {}",
            sequence_of(table)
        );
        Ok(self.values(&self.dialect(sqlite, postgres))?.pop().flatten())
    }

    pub(super) fn set_last_id(&mut self, table: &str, id: Id) -> Result<()> {
        let name = literal(table);
        let sqlite = format!(
            "DELETE FROM sqlite_sequence WHERE name = {name};
            INSERT INTO sqlite_sequence (name, seq) VALUES ({name}, {id})"
        );
        let postgres =
            format!("SELECT setval(name, greatest({id}, 1)) FROM {}", sequence_of(table));
        self.command(&self.dialect(sqlite, postgres))
    }
}

/// On PostgreSQL, a row with the `name` of the table's sequence, if it has one.
fn sequence_of(table: &str) -> String {
    let table = literal(&identifier(table));
    format!(
        "(SELECT pg_get_serial_sequence({table}, attname) AS name FROM pg_attribute
        WHERE attrelid = {table}::regclass AND attidentity <> '') AS sequences"
    )
}

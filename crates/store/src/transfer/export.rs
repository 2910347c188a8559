use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

use diesel::{connection::DefaultLoadingMode, pg::PgRowByRowLoadingMode, prelude::*};

use super::{
    Error,
    catalogue::{Column, Table, TextRow, identifier, literal},
    format::{Heading, Writer},
};
use crate::{
    Db,
    connection::{Backend, is_postgres},
};

/// Writes every row as it was at one moment, while others go on working. Says how many there were.
pub fn export(location: &str, out: impl Write) -> Result<u64, Error> {
    let mut db = open(location)?;
    db.begin_read()?;
    let mut out = Writer::begin(BufWriter::new(out), db.applied_migrations()?)?;
    let mut count = 0;
    for table in db.tables_in_order()? {
        let columns = table.columns.iter().map(|column| column.name.clone()).collect();
        let last_id = db.last_id(&table.name)?;
        out.heading(&Heading::Table { name: table.name.clone(), columns, last_id })?;
        let query = diesel::sql_query(select(&db, &table));
        let mut write = |row: QueryResult<TextRow>| {
            count += 1;
            Ok::<_, Error>(out.line(&row.map_err(crate::Error::from)?.text)?)
        };
        match &mut db.backend {
            Backend::Sqlite(connection) => query
                .load_iter::<_, DefaultLoadingMode>(connection)
                .map(|mut rows| rows.try_for_each(&mut write)),
            Backend::Postgres(connection) => query
                .load_iter::<_, PgRowByRowLoadingMode>(connection)
                .map(|mut rows| rows.try_for_each(&mut write)),
        }
        .map_err(crate::Error::from)??;
    }
    out.end()?;
    Ok(count)
}

/// Fills an empty file: with a copy of an SQLite database, or with an export of a PostgreSQL one.
pub fn backup(location: &str, file: &Path) -> Result<(), Error> {
    if is_postgres(location) {
        return export(location, File::create(file)?).map(drop);
    }
    Ok(open(location)?.command(&format!("VACUUM INTO {}", literal(&file.to_string_lossy())))?)
}

/// A mistyped location must not give a backup of nothing.
fn open(location: &str) -> Result<Db, Error> {
    if !is_postgres(location) && !Path::new(location).is_file() {
        return Err(Error::Refused(format!("there is no database at {location}")));
    }
    let mut db = Db::inspect(location)?;
    if db.applied_migrations()?.is_empty() {
        return Err(Error::Refused("no broker has used this database".to_owned()));
    }
    Ok(db)
}

/// Gives each row as a JSON array, in the order of the key.
fn select(db: &Db, table: &Table) -> String {
    let value = |column: &Column| {
        let name = identifier(&column.name);
        match column.sql_type.as_str() {
            "BOOLEAN" => format!("CAST({name} AS INTEGER)"),
            "BLOB" => format!("CASE WHEN {name} IS NOT NULL THEN lower(hex({name})) END"),
            "BYTEA" => format!("encode({name}, 'hex')"),
            _ => name,
        }
    };
    let values = Vec::from_iter(table.columns.iter().map(value)).join(", ");
    let mut key = Vec::from_iter(table.columns.iter().filter(|column| column.place_in_key > 0));
    key.sort_by_key(|column| column.place_in_key);
    let key = Vec::from_iter(key.iter().map(|column| format!("t.{}", identifier(&column.name))));
    let order = if key.is_empty() { "1".to_owned() } else { key.join(", ") };
    let (array, name) = (db.dialect("json_array", "json_build_array"), identifier(&table.name));
    format!("SELECT CAST({array}({values}) AS TEXT) AS text FROM {name} t ORDER BY {order}")
}

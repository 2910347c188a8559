use std::io::BufRead;

use diesel::{prelude::*, sql_types::Text};

use super::{
    Error,
    catalogue::{Column, Table, identifier},
    format::{Heading, Line, Reader},
};
use crate::{Db, connection::run, migrations};

/// About how many bytes of rows go into one statement.
const BATCH: usize = 1 << 20;

/// Loads an export into an unused database in one transaction, and says how many rows it held.
/// The tables are built as the exporting release had them, and migrated once they are filled.
pub fn restore(location: &str, input: impl BufRead) -> Result<u64, Error> {
    let (mut reader, versions) = Reader::begin(input)?;
    let known = migrations::known()?;
    if let Some(version) = versions.iter().find(|version| !known.contains(version)) {
        return Err(Error::Refused(format!(
            "a newer release wrote this export (migration {version})"
        )));
    }
    let mut db = migrations::begin(location)?;
    check_unused(&mut db, &versions)?;
    db.run_migrations(&versions)?;
    let tables = db.tables_in_order()?;
    for table in tables.iter().rev() {
        db.command(&format!("DELETE FROM {}", identifier(&table.name)))?;
    }
    let count = load(&mut db, &tables, &mut reader)?;
    db.catch_up()?;
    db.command("COMMIT")?;
    Ok(count)
}

/// A database is unused while it holds no more than a new one does.
fn check_unused(db: &mut Db, versions: &[String]) -> Result<(), Error> {
    let refuse = |cause| Err(Error::Refused(format!("{cause}; import into a new, empty one")));
    if db.applied_migrations()?.iter().any(|version| !versions.contains(version)) {
        return refuse("a later release than the export's has set up this database".to_owned());
    }
    let mut new = migrations::begin(":memory:")?;
    new.catch_up()?;
    let ours = new.tables()?;
    for Table { name, .. } in db.tables_in_order()? {
        let is_ours = ours.iter().any(|table| table.name == name);
        if !is_ours || db.count_rows(&name)? > new.count_rows(&name)? {
            return refuse(format!("the database is in use (see its table `{name}`)"));
        }
    }
    Ok(())
}

fn load(db: &mut Db, tables: &[Table], reader: &mut Reader<impl BufRead>) -> Result<u64, Error> {
    let (mut line, mut count) = (reader.next()?, 0);
    while let Some(heading) = line {
        let Line::Heading(Heading::Table { name, columns, last_id }) = heading else {
            return Err(reader.damaged("a table should begin here"));
        };
        let table = tables.iter().find(|table| table.name == name);
        let sql = table.and_then(|table| insert(db, table, &columns));
        let sql = sql.ok_or_else(|| reader.damaged(&format!("{name:?} is not a known table")))?;
        let mut rows = String::new();
        line = reader.next()?;
        while let Some(Line::Row(row)) = line {
            rows.extend([if rows.is_empty() { "[" } else { "," }, &row]);
            count += 1;
            line = reader.next()?;
            if rows.len() > BATCH || !matches!(line, Some(Line::Row(_))) {
                rows.push(']');
                run!(db, diesel::sql_query(&sql).bind::<Text, _>(&rows), execute).map_err(
                    |error| Error::Refused(format!("cannot load the table `{name}`: {error}")),
                )?;
                rows.clear();
            }
        }
        if let Some(id) = last_id {
            db.set_last_id(&name, id)?;
        }
    }
    Ok(count)
}

/// A statement that takes rows as a JSON array of arrays, if the table has these columns.
fn insert(db: &Db, table: &Table, columns: &[String]) -> Option<String> {
    let value = |(index, name): (usize, &String)| {
        let Column { sql_type, .. } = table.columns.iter().find(|column| column.name == *name)?;
        Some(match sql_type.as_str() {
            "BLOB" => format!("unhex(value ->> {index})"),
            "BYTEA" => format!("decode(value ->> {index}, 'hex')"),
            _ => format!("CAST(value ->> {index} AS {sql_type})"),
        })
    };
    let values = columns.iter().enumerate().map(value).collect::<Option<Vec<_>>>()?.join(", ");
    let names = Vec::from_iter(columns.iter().map(|name| identifier(name))).join(", ");
    let rows = db.dialect("json_each(?)", "jsonb_array_elements($1::jsonb)");
    Some(format!("INSERT INTO {} ({names}) SELECT {values} FROM {rows}", identifier(&table.name)))
}

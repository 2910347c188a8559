use std::path::Path;

use diesel::{backend::Backend as Dialect, migration::MigrationSource, sqlite::Sqlite};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use crate::{Db, Error, Result, connection::Backend};

const SQLITE: EmbeddedMigrations = embed_migrations!("migrations/sqlite");
const POSTGRES: EmbeddedMigrations = embed_migrations!("migrations/postgres");

/// Diesel's list of the migrations that a database has had.
pub(crate) const LEDGER: &str = "__diesel_schema_migrations";

/// Brings the database up to date, all the way or not at all, and returns a connection to it.
pub(crate) fn migrate(location: &str) -> Result<Db> {
    let mut db = begin(location)?;
    db.catch_up()?;
    db.command("COMMIT")?;
    Db::connect(location)
}

/// Takes the write lock, so that replicas that start together take turns.
pub(crate) fn begin(location: &str) -> Result<Db> {
    // An ordinary connection sets the journal mode and empties the log, so a file is looked at first.
    if Path::new(location).is_file() {
        Db::inspect(location)?.applied_migrations()?;
    }
    let mut db = Db::connect(location)?;
    db.begin_migrating()?;
    Ok(db)
}

/// The versions of this release's migrations, which are the same for both databases.
pub(crate) fn known() -> Result<Vec<String>> {
    let migrations = MigrationSource::<Sqlite>::migrations(&SQLITE).map_err(failed)?;
    Ok(migrations.iter().map(|migration| migration.name().version().to_string()).collect())
}

impl Db {
    /// Refuses a database from a newer release. Unlike diesel's own method, it only reads.
    pub(crate) fn applied_migrations(&mut self) -> Result<Vec<String>> {
        if self.tables()?.iter().all(|table| table.name != LEDGER) {
            return Ok(Vec::new());
        }
        let applied = self.texts(&format!("SELECT version AS text FROM {LEDGER} ORDER BY 1"))?;
        let known = known()?;
        match applied.iter().find(|version| !known.contains(version)) {
            Some(version) => Err(Error::TooNew(version.clone())),
            None => Ok(applied),
        }
    }

    /// Runs every migration that is pending, and gives a new database its first rows.
    pub(crate) fn catch_up(&mut self) -> Result<()> {
        let is_new = self.applied_migrations()?.is_empty();
        self.run_migrations(&known()?)?;
        if is_new {
            self.create_first_environments()?;
        }
        Ok(())
    }

    /// Runs those of these migrations that are pending.
    pub(crate) fn run_migrations(&mut self, versions: &[String]) -> Result<()> {
        match &mut self.backend {
            Backend::Sqlite(connection) => run(connection, SQLITE, versions),
            Backend::Postgres(connection) => run(connection, POSTGRES, versions),
        }
    }
}

fn run<D: Dialect>(
    db: &mut impl MigrationHarness<D>,
    all: EmbeddedMigrations,
    versions: &[String],
) -> Result<()> {
    let mut pending = db.pending_migrations(all).map_err(failed)?;
    pending.retain(|migration| versions.contains(&migration.name().version().to_string()));
    db.run_migrations(&pending).map(drop).map_err(failed)
}

fn failed(error: Box<dyn std::error::Error + Send + Sync>) -> Error {
    Error::Failed(error.to_string())
}

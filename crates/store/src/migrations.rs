use diesel::{
    backend::Backend as Dialect, connection::SimpleConnection, migration::MigrationSource,
};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use crate::{Db, Error, Result, connection::Backend};

const SQLITE: EmbeddedMigrations = embed_migrations!("migrations/sqlite");
const POSTGRES: EmbeddedMigrations = embed_migrations!("migrations/postgres");

/// Brings the database up to date, and returns the connection that did.
pub(crate) fn migrate(location: &str) -> Result<Db> {
    let mut db = Db::connect(location)?;
    let is_new = match &mut db.backend {
        Backend::Sqlite(connection) => apply(connection, SQLITE)?,
        Backend::Postgres(connection) => {
            // Replicas that start together take turns. On failure the lock ends with the connection.
            connection.batch_execute("SELECT pg_advisory_lock(hashtext(current_schema()))")?;
            let is_new = apply(connection, POSTGRES)?;
            connection.batch_execute("SELECT pg_advisory_unlock_all()")?;
            is_new
        }
    };
    if is_new {
        db.begin_write()?;
        db.create_first_environments()?;
        db.command("COMMIT")?;
    }
    Ok(db)
}

/// Says whether the database was empty.
fn apply<D: Dialect>(db: &mut impl MigrationHarness<D>, known: EmbeddedMigrations) -> Result<bool> {
    let failed = |error: Box<dyn std::error::Error + Send + Sync>| Error::Failed(error.to_string());
    let applied = db.applied_migrations().map_err(failed)?;
    let migrations = MigrationSource::<D>::migrations(&known).map_err(failed)?;
    let is_unknown =
        |version: &&_| migrations.iter().all(|known| known.name().version() != **version);
    if let Some(version) = applied.iter().find(is_unknown) {
        return Err(Error::TooNew(version.to_string()));
    }
    db.run_pending_migrations(known).map_err(failed)?;
    Ok(applied.is_empty())
}

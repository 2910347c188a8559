//! A connection to either database, and the only places where the two are told apart.

use std::sync::Arc;

use diesel::{
    connection::{AnsiTransactionManager, SimpleConnection},
    prelude::*,
};

use crate::{Error, Features, Result, Time, access::Errand};

/// `synchronous = FULL` makes a commit survive a power cut. Caches are small, since each
/// connection has its own and a write by another empties it.
const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 30000; PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;
    PRAGMA cache_size = -1000;";

/// Every query goes from index to index whatever its parameters, so it need not be planned each
/// time. Left to weigh pages, the planner reads small tables whole, and keeps that plan as they grow.
/// The keep-alives free the write lock of a replica that has vanished.
const POSTGRES_SETTINGS: &str = "SET plan_cache_mode = force_generic_plan; SET jit = off;
    SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
    SET enable_material = off; SET seq_page_cost = 0.01; SET random_page_cost = 0.01;
    SET client_min_messages = warning; SET tcp_keepalives_idle = 10;
    SET tcp_keepalives_interval = 3; SET tcp_keepalives_count = 3;";

/// Replicas take turns to write, so work never races, and ids rise in the order of commits.
const POSTGRES_BEGIN_WRITE: &str = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(hashtext(current_schema()))";

pub(crate) enum Backend {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

/// The database, inside a transaction.
pub struct Db {
    pub(crate) backend: Backend,
    /// The time that new rows are given. An import sets it to keep the original times.
    pub now: Time,
    pub(crate) errand: Option<Arc<Errand>>,
    pub(crate) notes: Vec<String>,
    pub(crate) features: Option<Features>,
}

pub(crate) fn is_postgres(location: &str) -> bool {
    location.starts_with("postgres://") || location.starts_with("postgresql://")
}

/// Without these, libpq waits for ever on a server that has vanished. The URL's own come later, and win.
fn with_timeouts(url: &str) -> String {
    let (server, given) = url.split_once('?').unwrap_or((url, ""));
    let url =
        format!("{server}?connect_timeout=5&tcp_user_timeout=15000&keepalives_idle=10&{given}");
    url.trim_end_matches('&').to_owned()
}

impl Db {
    pub(crate) fn connect(location: &str) -> Result<Self> {
        Self::establish(location, SQLITE_SETTINGS)
    }

    /// Connects without creating an SQLite file, or changing a byte of it.
    pub(crate) fn inspect(location: &str) -> Result<Self> {
        if is_postgres(location) {
            return Self::connect(location);
        }
        let path = location.replace('%', "%25").replace('?', "%3F").replace('#', "%23");
        Self::establish(&format!("file:{path}?mode=ro"), "PRAGMA busy_timeout = 30000")
    }

    fn establish(location: &str, sqlite_settings: &str) -> Result<Self> {
        let backend = if is_postgres(location) {
            Backend::Postgres(PgConnection::establish(&with_timeouts(location))?)
        } else {
            Backend::Sqlite(SqliteConnection::establish(location)?)
        };
        let mut db =
            Self { backend, now: Time::now(), errand: None, notes: Vec::new(), features: None };
        db.script(sqlite_settings, POSTGRES_SETTINGS)?;
        Ok(db)
    }

    /// Runs a first statement on a kept connection, or on a new one if that has gone stale.
    pub(crate) fn begin<T>(
        kept: Option<Self>,
        location: &str,
        begin: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<(Self, T)> {
        let begun = |mut db: Self| {
            (db.now, db.features) = (Time::now(), None);
            begin(&mut db).map(|first| (db, first))
        };
        kept.and_then(|db| begun(db).ok()).map_or_else(|| begun(Self::connect(location)?), Ok)
    }

    /// All queries of a read see one moment.
    pub(crate) fn begin_read(&mut self) -> Result<()> {
        self.script("BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    }

    /// The SQL that takes the write lock.
    pub(crate) fn write_lock(&self) -> &'static str {
        self.dialect("BEGIN IMMEDIATE", POSTGRES_BEGIN_WRITE)
    }

    /// Diesel must know of this transaction, so that its migrations nest inside.
    pub(crate) fn begin_migrating(&mut self) -> Result<()> {
        let sql = self.write_lock();
        match &mut self.backend {
            Backend::Sqlite(connection) => {
                AnsiTransactionManager::begin_transaction_sql(connection, sql)
            }
            Backend::Postgres(connection) => {
                AnsiTransactionManager::begin_transaction_sql(connection, sql)
            }
        }
        .map_err(Error::from)
    }

    /// The one of two spellings that this database understands.
    pub(crate) fn dialect<T>(&self, sqlite: T, postgres: T) -> T {
        match self.backend {
            Backend::Sqlite(_) => sqlite,
            Backend::Postgres(_) => postgres,
        }
    }

    /// Ends the transaction's failed or finished part. If even that fails, the fault is not the
    /// query's: the connection is gone, or SQLite has given up on the disk.
    pub(crate) fn roll_back(&mut self, sql: &str) -> Result<()> {
        self.command(sql)
            .map_err(|error| self.dialect(Error::Full, Error::Unavailable(error.to_string())))
    }

    pub(crate) fn command(&mut self, sql: &str) -> Result<()> {
        self.script(sql, sql)
    }

    fn script(&mut self, sqlite: &str, postgres: &str) -> Result<()> {
        match &mut self.backend {
            Backend::Sqlite(connection) => connection.batch_execute(sqlite),
            Backend::Postgres(connection) => connection.batch_execute(postgres),
        }
        .map_err(Error::from)
    }
}

/// Runs a query with one of diesel's methods, on whichever database this is. Unlike a
/// `MultiConnection` it keeps each query's static type, so its SQL is built only once.
macro_rules! run {
    ($db:expr, $query:expr, optional) => {
        match &mut $db.backend {
            $crate::connection::Backend::Sqlite(connection) => $query.first(connection),
            $crate::connection::Backend::Postgres(connection) => $query.first(connection),
        }
        .optional()
        .map_err($crate::Error::from)
    };
    ($db:expr, $query:expr, $method:ident) => {
        match &mut $db.backend {
            $crate::connection::Backend::Sqlite(connection) => $query.$method(connection),
            $crate::connection::Backend::Postgres(connection) => $query.$method(connection),
        }
        .map_err($crate::Error::from)
    };
}

/// Loads a query's rows for each of several keys. PostgreSQL gets one array, to save round trips.
/// SQLite gets one key at a time, since it would have to prepare each `IN` list anew.
macro_rules! load_each {
    ($db:expr, $query:expr, $column:expr, $keys:expr) => {
        match &mut $db.backend {
            _ if $keys.is_empty() => Ok(Vec::new()),
            $crate::connection::Backend::Sqlite(connection) => {
                $keys.iter().try_fold(Vec::new(), |mut rows, key| {
                    rows.append(&mut $query.filter($column.eq(key)).load(connection)?);
                    Ok(rows)
                })
            }
            $crate::connection::Backend::Postgres(connection) => {
                $query.filter($column.eq_any($keys)).load(connection)
            }
        }
        .map_err($crate::Error::from)
    };
}

pub(crate) use {load_each, run};

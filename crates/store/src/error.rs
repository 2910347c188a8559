use diesel::result::{DatabaseErrorKind, Error as QueryError};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Trying again later may work.
    #[error("the database cannot be reached: {0}")]
    Unavailable(String),
    #[error("the database was written by a newer release (migration {0}), and was left untouched")]
    TooNew(String),
    #[error("the database cannot be written: its disk is full or failing")]
    Full,
    #[error("Text must not hold the character U+0000.")]
    Nul,
    #[error("the database failed: {0}")]
    Failed(String),
}

/// Diesel has no kind for these.
const FULL: [&str; 3] = ["disk is full", "disk I/O error", "No space left on device"];
/// PostgreSQL is stopping or has stopped, or another process has held an SQLite file too long.
const AWAY: [&str; 4] = [
    "terminating connection",
    "server closed the connection",
    "no connection to the server",
    "database is locked",
];

impl From<QueryError> for Error {
    fn from(error: QueryError) -> Self {
        match error {
            QueryError::DatabaseError(DatabaseErrorKind::ClosedConnection, _) => {
                Self::Unavailable(error.to_string())
            }
            QueryError::DatabaseError(_, cause)
                if FULL.iter().any(|it| cause.message().contains(it)) =>
            {
                Self::Full
            }
            QueryError::DatabaseError(_, ref cause)
                if AWAY.iter().any(|it| cause.message().contains(it)) =>
            {
                Self::Unavailable(error.to_string())
            }
            QueryError::DatabaseError(_, cause) if cause.message().ends_with(": 0x00") => Self::Nul,
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<diesel::ConnectionError> for Error {
    fn from(error: diesel::ConnectionError) -> Self {
        Self::Unavailable(error.to_string().trim().to_owned())
    }
}

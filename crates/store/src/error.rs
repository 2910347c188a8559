use diesel::result::{DatabaseErrorKind, Error as QueryError};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Trying again later may work.
    #[error("the database cannot be reached: {0}")]
    Unavailable(String),
    #[error("the database was written by a newer release (migration {0}), and was left untouched")]
    TooNew(String),
    #[error("the database failed: {0}")]
    Failed(String),
}

impl From<QueryError> for Error {
    fn from(error: QueryError) -> Self {
        match error {
            QueryError::DatabaseError(DatabaseErrorKind::ClosedConnection, _) => {
                Self::Unavailable(error.to_string())
            }
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<diesel::ConnectionError> for Error {
    fn from(error: diesel::ConnectionError) -> Self {
        Self::Unavailable(error.to_string().trim().to_owned())
    }
}

//! Why a request is refused. `http::failure` picks the status and the shape for each.

use contract_model::Fault;
use itertools::Itertools;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request cannot be read at all.
    #[error("{0}")]
    Malformed(String),
    /// Some of its fields or files are wrong.
    #[error("{}", .0.iter().join("\n"))]
    Invalid(Vec<Fault>),
    /// A question to the matrix makes no sense.
    #[error("{}", .0.join("\n"))]
    Unanswerable(Vec<String>),
    #[error("{0} was not found.")]
    NotFound(String),
    /// It goes against what is stored.
    #[error("{0}")]
    Conflict(String),
    /// A new application's name is nearly that of a known one.
    #[error(
        "There is no application `{new}`, but there is `{known}`. If that is the one you mean, \
         use its spelling. If not, create the new one first:\n  \
         contract-cli create-or-update-pacticipant --name '{}'",
        .new.replace('\'', r"'\''")
    )]
    Lookalike { new: String, known: String },
    /// It would undo what cannot be undone.
    #[error("{0}")]
    Irreversible(Fault),
    #[error(
        "This broker needs credentials: send a bearer token, as PACT_BROKER_TOKEN does. Its \
         operator can make one with `contract-broker token create`."
    )]
    NoCredentials,
    #[error("These credentials are wrong, expired or revoked.")]
    WrongCredentials,
    #[error("{0}")]
    Forbidden(String),
    #[error("Too many failed sign-ins from this address. Try again in a minute.")]
    TooManyTries,
    #[error("The body did not arrive within {0} seconds.")]
    TooSlow(u64),
    #[error("Send the body as application/json.")]
    NotJson,
    #[error("The body is larger than {0} MB.")]
    TooLarge(usize),
    #[error(transparent)]
    Store(#[from] contract_store::Error),
    #[error("{0}")]
    Internal(String),
}

impl Error {
    pub fn from_serde(error: serde_path_to_error::Error<impl ToString>) -> Self {
        let place = error.path().to_string();
        Self::invalid(place.trim_start_matches('.'), error.into_inner())
    }

    pub fn invalid(place: &str, cause: impl ToString) -> Self {
        Self::Invalid(vec![Fault::new(place, cause)])
    }
}

impl From<Vec<Fault>> for Error {
    fn from(faults: Vec<Fault>) -> Self {
        Self::Invalid(faults)
    }
}

pub trait OrNotFound<T> {
    /// The thing, or an error that says what was looked for.
    fn or_not_found(self, what: impl FnOnce() -> String) -> Result<T>;
}

impl<T> OrNotFound<T> for Option<T> {
    fn or_not_found(self, what: impl FnOnce() -> String) -> Result<T> {
        self.ok_or_else(|| Error::NotFound(what()))
    }
}

//! How a command ends, and the exit code that says so.

use contract_model::Fault;
use itertools::Itertools;

pub type Result<T = Answer> = std::result::Result<T, Failure>;

/// The end of a command that did its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Yes, passed or done.
    Yes,
    /// No, unknown or failed.
    No,
}

impl From<bool> for Answer {
    fn from(is_yes: bool) -> Self {
        if is_yes { Self::Yes } else { Self::No }
    }
}

impl Answer {
    pub fn exit_code(self) -> i32 {
        i32::from(self == Self::No)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The arguments make no sense, or name something that the broker does not know.
    #[error("{0}")]
    Usage(String),
    /// Files have faults.
    #[error("{}", .0.iter().join("\n"))]
    Input(Vec<Fault>),
    /// The broker understood, and said no.
    #[error("{0}")]
    Refused(String),
    /// The broker could not be reached, or failed.
    #[error("{0}")]
    Broker(String),
}

impl Failure {
    pub fn exit_code(&self) -> i32 {
        match self {
            Self::Refused(_) => 1,
            Self::Usage(_) | Self::Input(_) => 2,
            Self::Broker(_) => 3,
        }
    }
}

impl From<Vec<Fault>> for Failure {
    fn from(faults: Vec<Fault>) -> Self {
        Self::Input(faults)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Input(vec![fault])
    }
}

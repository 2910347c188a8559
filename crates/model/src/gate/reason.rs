use std::fmt;

use super::{Outcome, Row};

/// Why a row says what it says, in a sentence.
pub struct Reason<'a> {
    pub row: Row<'a>,
    /// Where the provider was looked for, such as `in production`.
    pub target: &'a str,
}

impl fmt::Display for Reason<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Row { consumer, consumer_version, kind, provider, provider_version, outcome } =
            self.row;
        let contract = format!("the {} of {consumer} {consumer_version}", kind.noun());
        let Some(version) = provider_version else {
            return write!(f, "No version of {provider} {} has verified {contract}.", self.target);
        };
        match outcome {
            Some(Outcome::Passed) => write!(f, "{provider} {version} passes {contract}."),
            Some(Outcome::Failed) => write!(f, "{provider} {version} fails {contract}."),
            Some(Outcome::Partial) => write!(f, "{provider} {version} skipped part of {contract}."),
            None => write!(f, "{provider} {version} has not verified {contract}."),
        }
    }
}

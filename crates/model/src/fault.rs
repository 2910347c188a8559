use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One thing that is wrong with a user's input: in which file, where in it, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fault {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// A path such as `interactions[2].request`, or a line and column. Empty for the whole input.
    pub place: String,
    pub cause: String,
}

impl Fault {
    pub fn new(place: impl Into<String>, cause: impl ToString) -> Self {
        Self { file: None, place: place.into(), cause: cause.to_string() }
    }

    /// Names the file, unless the fault already has one.
    pub fn in_file(mut self, file: impl ToString) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    pub fn all_in(faults: Vec<Self>, file: impl fmt::Display) -> Vec<Self> {
        faults.into_iter().map(|fault| fault.in_file(&file)).collect()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        if !self.place.is_empty() {
            write!(f, "{}: ", self.place)?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Fault {}

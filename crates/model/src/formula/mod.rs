//! The formula language.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A formula as it is written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Formula(String);

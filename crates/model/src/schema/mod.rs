//! The names of registry schemas, and the references between them.

mod name;
mod references;

use std::collections::BTreeMap;

use crate::text::did_you_mean;

pub use name::SchemaName;
pub use references::{Reference, referenced_schemas, referrers};

/// JSON Schemas by their registry names.
pub type Schemas = BTreeMap<SchemaName, serde_json::Value>;

/// The message for a name that is not among those known.
pub fn unknown<'a>(name: &SchemaName, known: impl Iterator<Item = &'a SchemaName>) -> String {
    let known = Vec::from_iter(known.map(ToString::to_string));
    let hint = did_you_mean(&name.to_string(), known.iter().map(String::as_str));
    format!("the registry has no schema `{name}`{hint}")
}

//! The names of registry schemas, and the references between them.

mod name;
mod references;

use std::collections::BTreeMap;

pub use name::SchemaName;
pub use references::{Reference, referenced_schemas};

/// JSON Schemas by their registry names.
pub type Schemas = BTreeMap<SchemaName, serde_json::Value>;

//! The validator that the registry's model asks its callers for.

use contract_model::{Fault, registry::Validate, schema::Schemas};
use serde_json::Value;

use crate::{Validator, path, slips};

impl Validate for Validator {
    fn compile(schema: &Value, registry: &Schemas) -> Result<Self, Fault> {
        Self::new(schema, registry)
    }

    fn misspellings(schema: &Value) -> Vec<Fault> {
        slips::in_schema(schema, path::ROOT)
    }

    fn complaints(&self, data: &Value) -> Vec<String> {
        let violations = self.violations(data);
        violations.iter().map(|found| format!("{}: {}", found.path, found.message)).collect()
    }
}

//! The validator that the registry's model asks its callers for.

use contract_model::{Fault, registry::Validate, schema::Schemas};
use serde_json::Value;

pub struct Validator(contract_compat::Validator);

impl Validate for Validator {
    fn compile(schema: &Value, registry: &Schemas) -> Result<Self, Fault> {
        contract_compat::Validator::new(schema, registry).map(Self)
    }

    fn complaints(&self, data: &Value) -> Vec<String> {
        let violations = self.0.violations(data);
        violations.iter().map(|found| format!("{}: {}", found.path, found.message)).collect()
    }
}

use std::{collections::BTreeMap, sync::OnceLock};

use itertools::Itertools;
use serde_json::Value;

use super::Downgrade;
use crate::{
    Fault,
    registry::{Registry, Schema},
    schema::{SchemaName, Schemas},
};

const VIOLATIONS_SHOWN: usize = 5;

/// A JSON Schema validator, which this crate leaves to its callers.
pub trait Validate: Sized {
    fn compile(schema: &Value, registry: &Schemas) -> Result<Self, Fault>;

    /// The keys that were meant as keywords, and would check nothing.
    fn misspellings(schema: &Value) -> Vec<Fault>;

    /// Each way in which the data breaks the schema, with its place.
    fn complaints(&self, data: &Value) -> Vec<String>;
}

/// A registry's schemas, each compiled when it is first used. Keep it while the registry stands.
pub struct Catalog<V> {
    contents: Schemas,
    entries: BTreeMap<SchemaName, Entry<V>>,
}

struct Entry<V> {
    schema: Schema,
    validator: OnceLock<Result<V, Fault>>,
}

impl<V: Validate> Catalog<V> {
    pub fn new(registry: &Registry) -> Self {
        let entry = |schema: &Schema| Entry { schema: schema.clone(), validator: OnceLock::new() };
        let entries = registry.schemas.iter().map(|(name, schema)| (name.clone(), entry(schema)));
        Self { contents: registry.contents(), entries: entries.collect() }
    }

    /// For schemas of which only the content is known.
    pub fn of_contents(contents: &Schemas) -> Self {
        let schema = |content: &Value| Schema { content: content.clone(), ..Schema::default() };
        let schemas = contents.iter().map(|(name, content)| (name.clone(), schema(content)));
        Self::new(&Registry { schemas: schemas.collect(), ..Registry::default() })
    }

    /// The schema that an event's `contract` names.
    pub(super) fn find(&self, contract: &str) -> Option<(&SchemaName, &Schema)> {
        let (name, entry) = self.entries.get_key_value(&contract.parse().ok()?)?;
        Some((name, &entry.schema))
    }

    pub(super) fn downgrades(&self, from: &SchemaName) -> impl Iterator<Item = &Downgrade> {
        // A bundle is not checked again when it is read, so nothing else rules out a loop.
        let all = self.entries.get(from).into_iter().flat_map(|entry| &entry.schema.downgrades);
        all.filter(move |downgrade| downgrade.to < *from)
    }

    pub(in crate::registry) fn validator(&self, name: &SchemaName) -> Result<&V, Fault> {
        let missing = || Fault::new("", format!("the registry has no schema `{name}`"));
        let Entry { schema, validator } = self.entries.get(name).ok_or_else(missing)?;
        let compiled = validator.get_or_init(|| V::compile(&schema.content, &self.contents));
        compiled.as_ref().map_err(Fault::clone)
    }

    /// The error continues a sentence whose subject is the data.
    pub(in crate::registry) fn validate(
        &self,
        name: &SchemaName,
        data: &Value,
    ) -> Result<(), String> {
        let validator = self.validator(name);
        let validator =
            validator.map_err(|fault| format!("cannot be checked against `{name}`: {fault}"))?;
        let complaints = validator.complaints(data);
        if complaints.is_empty() {
            return Ok(());
        }
        Err(format!(
            "is not a valid `{name}`: {}",
            complaints.iter().take(VIOLATIONS_SHOWN).format("; ")
        ))
    }

    /// One downgrade, whose result must be valid.
    pub(in crate::registry) fn apply(
        &self,
        downgrade: &Downgrade,
        data: &Value,
    ) -> Result<Value, String> {
        let result = downgrade.transform(data.clone())?;
        self.validate(&downgrade.to, &result)
            .map_err(|cause| format!("once downgraded, it {cause}"))?;
        Ok(result)
    }
}

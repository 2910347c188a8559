use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::Value;

use super::{SchemaName, Schemas};

/// A registry schema or a part of one. `action.add.v1#/$defs/item` may also be written as its
/// file, `./action.add.v1.json#/$defs/item`, so that editors can follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference<'a> {
    pub name: SchemaName,
    /// What follows the `#`.
    pub fragment: &'a str,
}

impl<'a> Reference<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (target, fragment) = text.split_once('#').unwrap_or((text, ""));
        let target = target.strip_prefix("./").unwrap_or(target);
        let name = target.strip_suffix(".json").unwrap_or(target).parse().ok()?;
        Some(Self { name, fragment })
    }
}

/// The registry schemas that these schemas refer to, directly or through one another, or else the
/// names that the registry lacks.
pub fn referenced_schemas<'a>(
    roots: impl IntoIterator<Item = &'a Value>,
    registry: &'a Schemas,
) -> Result<Schemas, BTreeSet<SchemaName>> {
    let (mut found, mut missing) = (Schemas::new(), BTreeSet::new());
    let mut unvisited = Vec::from_iter(roots);
    while let Some(schema) = unvisited.pop() {
        for name in names_in(schema) {
            match registry.get(&name) {
                Some(_) if found.contains_key(&name) => {}
                Some(schema) => {
                    found.insert(name, schema.clone());
                    unvisited.push(schema);
                }
                None => drop(missing.insert(name)),
            }
        }
    }
    if missing.is_empty() { Ok(found) } else { Err(missing) }
}

/// The registry schemas that refer to any of these, directly or through one another.
pub fn referrers<'a>(
    targets: impl IntoIterator<Item = &'a SchemaName>,
    registry: impl IntoIterator<Item = (&'a SchemaName, &'a Value)>,
) -> BTreeSet<&'a SchemaName> {
    let references = registry
        .into_iter()
        .flat_map(|(from, it)| names_in(it).into_iter().map(move |to| (to, from)));
    let by_target = references.into_group_map();
    let (mut found, mut unvisited) = (BTreeSet::new(), Vec::from_iter(targets));
    while let Some(target) = unvisited.pop() {
        unvisited
            .extend(by_target.get(target).into_iter().flatten().filter(|it| found.insert(**it)));
    }
    found
}

fn names_in(schema: &Value) -> Vec<SchemaName> {
    let (mut names, mut unvisited) = (Vec::new(), vec![schema]);
    while let Some(value) = unvisited.pop() {
        match value {
            Value::Array(items) => unvisited.extend(items),
            Value::Object(members) => unvisited.extend(members.values()),
            _ => continue,
        }
        let references = ["$ref", "$dynamicRef"].into_iter().filter_map(|key| value[key].as_str());
        names.extend(references.filter_map(Reference::parse).map(|reference| reference.name));
    }
    names
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn references_are_followed_through_cycles() {
        let registry: Schemas = serde_json::from_value(json!({
            "a.v1": {"items": {"$ref": "./b.v1.json#/$defs/x"}},
            "b.v1": {"$defs": {"x": {"$ref": "a.v1"}}},
            "unused.v1": {},
        }))
        .unwrap();
        let found = referenced_schemas([&json!({"$ref": "a.v1"})], &registry).unwrap();
        assert_eq!(Vec::from_iter(found.keys().map(ToString::to_string)), ["a.v1", "b.v1"]);
        let missing = referenced_schemas([&json!({"$ref": "c.v1"})], &registry).unwrap_err();
        assert_eq!(missing, BTreeSet::from(["c.v1".parse().unwrap()]));
    }
}

//! That a writer sends only the properties that it declares.
//!
//! This excuses a property that the reader names and the writer does not. It does not excuse an
//! open writer from a reader that forbids or constrains undeclared properties.

use std::{collections::HashSet, ptr};

use serde_json::Value;

use super::{Side, gap::Step};
use crate::shape::{Catalog, Kind, Shape, constrains, item, items, members, strings};

/// What the schemas that may describe one object declare of its members.
pub struct Declared<'a> {
    catalog: &'a Catalog,
    schemas: Vec<&'a Value>,
    /// How many of those, at the end, are sure to describe it.
    certain: usize,
    /// The names that are mentioned without a schema of their own.
    mentioned: HashSet<&'a str>,
    is_free_form: bool,
}

impl<'a> Declared<'a> {
    fn new(catalog: &'a Catalog, schemas: impl IntoIterator<Item = &'a Value>) -> Self {
        Self::of_all(catalog, catalog.possible(schemas))
    }

    /// Leaves out the alternatives that the shape has passed over.
    pub fn of_shape(shape: &Shape<'a>) -> Self {
        let open = shape.unions.iter().flat_map(|union| union.branches);
        let conditional = ["if", "then", "else"].into_iter().flat_map(|k| shape.keyword(k));
        let dependent = shape.keyword("dependentSchemas").flat_map(members).map(|(_, s)| s);
        let own = shape.catalog.possible(open.chain(conditional).chain(dependent));
        // Splitting a value by its type declares nothing.
        let parts = shape.parts.iter().copied().filter(|it| !ptr::eq(*it, Kind::Object.schema()));
        let is_described = own.iter().copied().chain(parts.clone()).any(is_object);
        let unsure = shape.catalog.possible(shape.unsure.iter().copied());
        let schemas = unsure.into_iter().chain(own).chain(parts.clone()).collect();
        let all = Self::of_all(shape.catalog, schemas);
        Self { certain: parts.count(), is_free_form: all.is_free_form || !is_described, ..all }
    }

    fn of_all(catalog: &'a Catalog, schemas: Vec<&'a Value>) -> Self {
        let mut mentioned = HashSet::new();
        for schema in &schemas {
            mentioned.extend(strings(&schema["required"]));
            for (name, needed) in
                members(&schema["dependentRequired"]).chain(members(&schema["dependentSchemas"]))
            {
                mentioned.extend(strings(needed).chain([name.as_str()]));
            }
        }
        let is_listed =
            |s: &Value| s["const"].is_object() || items(&s["enum"]).any(Value::is_object);
        let is_free_form = !schemas.iter().copied().any(is_object)
            || schemas.iter().any(|it| is_listed(it) || is_map(it));
        Self { catalog, schemas, certain: 0, mentioned, is_free_form }
    }

    /// Tells a member or an item what the schemas that may not apply to its holder declare for it.
    pub fn pass_on(&self, step: &Step, mut inner: Shape<'a>) -> Shape<'a> {
        for schema in &self.schemas[..self.schemas.len() - self.certain] {
            match step {
                Step::Member(name) => inner.unsure.extend(self.catalog.member(schema, name)),
                Step::Item(index) => inner
                    .unsure
                    .extend(items(&schema["prefixItems"]).skip(*index).chain(schema.get("items"))),
                Step::Undeclared(_) => {
                    let named = ["properties", "patternProperties"].map(|k| members(&schema[k]));
                    inner.unsure.extend(named.into_iter().flatten().map(|(_, it)| it));
                    inner.unsure.extend(schema.get("additionalProperties"));
                }
                Step::Name => {}
            }
        }
        // The same schemas in another order would be compared again.
        inner.unsure.sort_by_key(|it| ptr::from_ref(*it));
        inner
    }

    pub fn may_send(&self, name: &str) -> bool {
        self.is_free_form
            || self.mentioned.contains(name)
            || self.schemas.iter().any(|schema| !self.catalog.named(schema, name).is_empty())
    }

    fn inner(&self, of: impl Fn(&'a Value) -> Vec<&'a Value>) -> Self {
        Self::new(self.catalog, self.schemas.iter().flat_map(|schema| of(schema)))
    }
}

fn is_object(schema: &Value) -> bool {
    Kind::Object.is_named_by(schema) || schema.get("properties").is_some()
}

/// Whether a schema expects members whose names it does not give.
fn is_map(schema: &Value) -> bool {
    let has_more =
        schema["minProperties"].as_f64() > Some(members(&schema["properties"]).count() as f64);
    has_more
        || ["additionalProperties", "unevaluatedProperties", "propertyNames"]
            .iter()
            .any(|keyword| schema[keyword] != false && constrains(&schema[keyword]))
}

/// Takes out of a document the members that the writer is assumed not to send.
pub fn apply(document: &mut Value, writer: &Side, reader: &Side) {
    let [writer, reader] = [writer, reader].map(|side| Declared::new(&side.catalog, [&side.root]));
    prune(document, &writer, &reader);
}

fn prune(value: &mut Value, writer: &Declared, reader: &Declared) {
    match value {
        Value::Object(members) => {
            members.retain(|name, _| {
                let is_named = |schema: &&Value| schema["properties"].get(name).is_some();
                writer.may_send(name) || !reader.schemas.iter().any(is_named)
            });
            for (name, member) in members {
                let [writer, reader] =
                    [writer, reader].map(|d| d.inner(|s| d.catalog.member(s, name)));
                prune(member, &writer, &reader);
            }
        }
        Value::Array(items) => {
            for (index, value) in items.iter_mut().enumerate() {
                let [writer, reader] =
                    [writer, reader].map(|d| d.inner(|s| Vec::from_iter(item(s, index))));
                prune(value, &writer, &reader);
            }
        }
        _ => {}
    }
}

//! That a writer sends only the properties that it declares.
//!
//! This excuses a property that the reader names and the writer does not. It does not excuse an
//! open writer from a reader that forbids or constrains undeclared properties.

use std::{collections::HashSet, ptr};

use serde_json::Value;

use super::Side;
use crate::shape::{Catalog, Kind, Shape, constrains, item, items, members, strings};

/// What the schemas that may describe one object declare of its members.
pub struct Declared<'a> {
    catalog: &'a Catalog,
    schemas: Vec<&'a Value>,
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
        let mut schemas = shape.catalog.possible(open.chain(conditional).chain(dependent));
        // Splitting a value by its type declares nothing.
        schemas.extend(shape.parts.iter().filter(|part| !ptr::eq(**part, Kind::Object.schema())));
        Self::of_all(shape.catalog, schemas)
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
        let is_object = |s: &&Value| Kind::Object.is_named_by(s) || s.get("properties").is_some();
        let is_listed =
            |s: &Value| s["const"].is_object() || items(&s["enum"]).any(Value::is_object);
        let is_free_form =
            !schemas.iter().any(is_object) || schemas.iter().any(|it| is_listed(it) || is_map(it));
        Self { catalog, schemas, mentioned, is_free_form }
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

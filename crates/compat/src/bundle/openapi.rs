//! What OpenAPI adds to JSON Schema, respelled for draft 2020-12.

use std::{collections::HashMap, ptr};

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::{Bundler, Located, Scope};
use crate::shape::{items, members};

/// The property whose value names a subtype.
pub const TAG: &str = "x-tag";
/// The subtypes, by the values of the tag.
pub const SUBTYPES: &str = "x-subtypes";

impl<'a> Bundler<'a> {
    pub(super) fn adapt_to_openapi(
        &mut self,
        at: Located<'a>,
        mut schema: Map<String, Value>,
    ) -> Value {
        let written = at.schema;
        // Swagger's parameters are their own schemas, with a `required` that is a flag.
        schema.retain(|keyword, value| match keyword.as_str() {
            "required" => value.is_array(),
            "type" => value != "file",
            "examples" | "default" => false,
            _ => true,
        });
        let flags = ["readOnly", "writeOnly"].into_iter().filter(|flag| written[flag] == true);
        schema.extend(flags.map(|flag| (flag.to_owned(), true.into())));
        if schema.get("format").is_some_and(|format| format == "int32") {
            schema.entry("minimum").or_insert(i32::MIN.into());
            schema.entry("maximum").or_insert(i32::MAX.into());
        }
        let discriminator = &written["discriminator"];
        if let Some(tag) = discriminator["propertyName"].as_str().or(discriminator.as_str()) {
            schema.insert(TAG.to_owned(), tag.into());
            schema.insert(SUBTYPES.to_owned(), self.subtypes(at).into());
        }
        if written["nullable"] == true || written["x-nullable"] == true {
            return or_null(schema);
        }
        schema.into()
    }

    fn subtypes(&mut self, at: Located<'a>) -> Map<String, Value> {
        let home = home(self.document);
        let branches = items(&at.schema["oneOf"]).chain(items(&at.schema["anyOf"]));
        let branches = Vec::from_iter(branches.filter_map(|branch| branch["$ref"].as_str()));
        let mut implied = Vec::from_iter(branches.iter().map(|reference| (*reference).to_owned()));
        if branches.is_empty() {
            let heirs = self.heirs.get(&ptr::from_ref(at.schema)).into_iter().flatten();
            implied.extend(heirs.map(|name| format!("#{home}/{name}")));
        }
        let mapping = members(&at.schema["discriminator"]["mapping"]);
        let mut named = Vec::from_iter(mapping.filter_map(|(tag, target)| {
            let target = target.as_str()?;
            let prefix = if target.contains('/') { String::new() } else { format!("#{home}/") };
            Some((tag.clone(), prefix + target))
        }));
        implied.retain(|reference| named.iter().all(|(_, target)| target != reference));
        named.extend(
            implied.into_iter().filter_map(|to| Some((to.rsplit('/').next()?.to_owned(), to))),
        );
        let bundled = named.into_iter().rev().filter_map(|(tag, target)| {
            Some((tag, json!({"$ref": self.reference("$ref", &target, at, &Scope::new()).ok()?})))
        });
        bundled.collect()
    }
}

/// Where a document keeps its named schemas.
fn home(document: &Value) -> &'static str {
    if document["swagger"].is_null() { "/components/schemas" } else { "/definitions" }
}

/// For each schema, the names of those that extend it with `allOf`.
pub(super) fn heirs(document: &Value) -> HashMap<*const Value, Vec<&String>> {
    let target = |it: &Value| document.pointer(it["$ref"].as_str()?.strip_prefix('#')?);
    let named = document.pointer(home(document)).into_iter().flat_map(members);
    let parents = named.flat_map(|(name, schema)| {
        items(&schema["allOf"]).filter_map(target).map(move |parent| (ptr::from_ref(parent), name))
    });
    parents.into_group_map()
}

fn or_null(mut schema: Map<String, Value>) -> Value {
    let is_composed = ["$ref", "allOf", "anyOf", "oneOf", "not", "const"];
    if is_composed.iter().any(|keyword| schema.contains_key(*keyword)) {
        let flags = ["readOnly", "writeOnly"].map(|flag| schema.remove_entry(flag));
        let either = ("anyOf".to_owned(), json!([schema, {"type": "null"}]));
        return flags.into_iter().flatten().chain([either]).collect();
    }
    if let Some(name) = schema.get_mut("type").filter(|name| name.is_string()) {
        *name = json!([name]);
    }
    for (keyword, null) in [("type", "null".into()), ("enum", Value::Null)] {
        if let Some(Value::Array(listed)) = schema.get_mut(keyword)
            && !listed.contains(&null)
        {
            listed.push(null);
        }
    }
    schema.into()
}

//! A JSON Schema as a table of its fields.

use std::ptr;

use contract_model::schema::{Reference, Schemas};
use itertools::Itertools;
use serde_json::Value;

/// References can make a small schema describe endless fields.
const MOST_VISITS: usize = 2_000;
const DEEPEST: usize = 24;
const RULES: [&str; 9] = [
    "format",
    "pattern",
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "default",
];

pub struct Field {
    /// Up to its last dot: `items[].`.
    pub parent: String,
    pub name: String,
    pub kind: String,
    pub is_required: bool,
    pub note: String,
}

impl Field {
    pub fn path(&self) -> String {
        format!("{}{}", self.parent, self.name)
    }
}

/// A schema, and the document in which its `#/` references are looked up.
#[derive(Clone, Copy)]
struct Place<'a> {
    schema: &'a Value,
    root: &'a Value,
}

struct Walk<'a> {
    registry: &'a Schemas,
    holders: Vec<&'a Value>,
    visits: usize,
    fields: Vec<Field>,
}

/// Those of every alternative. A field is required only if it is in each.
pub fn of(schema: &Value, root: &Value, registry: &Schemas) -> Vec<Field> {
    let mut walk = Walk { registry, holders: Vec::new(), visits: 0, fields: Vec::new() };
    walk.visit(Place { schema, root }, "", true);
    walk.fields.into_iter().unique_by(Field::path).collect()
}

impl<'a> Walk<'a> {
    fn visit(&mut self, place: Place<'a>, path: &str, is_certain: bool) {
        let Place { schema, root } = place;
        self.visits += 1;
        let is_within_itself = self.holders.iter().any(|it| ptr::eq(*it, schema));
        if is_within_itself || self.holders.len() > DEEPEST || self.visits > MOST_VISITS {
            return;
        }
        self.holders.push(schema);
        let parent = if path.is_empty() { String::new() } else { format!("{path}.") };
        let named = schema["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, it)| (name.as_str(), it));
        let others =
            schema.get("additionalProperties").filter(|it| it.is_object()).map(|it| ("*", it));
        for (name, inner) in named.chain(others) {
            let inner = Place { schema: inner, root };
            self.fields.push(Field {
                parent: parent.clone(),
                name: name.to_owned(),
                kind: self.kind(inner, 4),
                is_required: is_certain && list(&schema["required"]).any(|it| it == name),
                note: note(inner.schema),
            });
            self.visit(inner, &format!("{parent}{name}"), true);
        }
        if let Some(schema) = schema.get("items") {
            self.visit(Place { schema, root }, &format!("{path}[]"), true);
        }
        let parts = list(&schema["allOf"]).map(|schema| Place { schema, root });
        for part in self.target(place).into_iter().chain(parts) {
            self.visit(part, path, is_certain);
        }
        let choices = alternatives(schema).filter(|it| it["type"] != "null").collect_vec();
        for schema in &choices {
            self.visit(Place { schema, root }, path, is_certain && choices.len() == 1);
        }
        self.holders.pop();
    }

    fn target(&self, Place { schema, root }: Place<'a>) -> Option<Place<'a>> {
        let reference = schema["$ref"].as_str()?;
        let root =
            Reference::parse(reference).map_or(Some(root), |it| self.registry.get(&it.name))?;
        let pointer = reference.split_once('#').map_or("", |(_, pointer)| pointer);
        Some(Place { schema: root.pointer(pointer)?, root })
    }

    fn kind(&self, place: Place<'a>, depth: usize) -> String {
        let Place { schema, root } = place;
        let within = |schema| {
            if depth == 0 { "…".to_owned() } else { self.kind(Place { schema, root }, depth - 1) }
        };
        let mut kinds =
            list(&schema["enum"]).chain(schema.get("const")).map(Value::to_string).collect_vec();
        if kinds.is_empty() {
            let types = list(&schema["type"]).chain([&schema["type"]]).filter_map(Value::as_str);
            kinds.extend(types.map(|name| match (name, schema.get("items")) {
                ("array", Some(item)) => format!("array of {}", within(item)),
                _ => name.to_owned(),
            }));
        }
        if kinds.is_empty() && depth > 0 {
            kinds.extend(self.target(place).map(|target| self.kind(target, depth - 1)));
            kinds.extend(alternatives(schema).take(20).map(within));
        }
        if kinds.is_empty() { "any".to_owned() } else { kinds.into_iter().unique().join(" | ") }
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    list(&schema["oneOf"]).chain(list(&schema["anyOf"]))
}

fn note(schema: &Value) -> String {
    let shared =
        schema["$ref"].as_str().and_then(Reference::parse).map(|it| format!("as {}", it.name));
    let rules = RULES.iter().filter_map(|key| Some(format!("{key} {}", schema.get(key)?)));
    let rules = Some(shared.into_iter().chain(rules).join(", ")).filter(|it| !it.is_empty());
    schema["description"].as_str().map(str::to_owned).into_iter().chain(rules).join(" · ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn references_are_followed_but_not_into_themselves() {
        let schema = json!({
            "required": ["lines"],
            "properties": {"lines": {"type": "array", "items": {"$ref": "#/$defs/line"}}, "next": {"$ref": "#"}},
            "$defs": {"line": {"type": "object", "oneOf": [{"required": ["id"], "properties": {"id": {"enum": [1, 2]}}}, {}]}},
        });
        let fields = of(&schema, &schema, &Schemas::new());
        let rows = fields.iter().map(|it| format!("{} {} {}", it.path(), it.kind, it.is_required));
        assert_eq!(
            rows.collect_vec(),
            ["lines array of object true", "lines[].id 1 | 2 false", "next any false"]
        );
    }
}

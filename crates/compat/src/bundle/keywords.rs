//! Which keywords hold schemas, and how.

use serde_json::Value;

/// Keywords that hold a schema or a list of schemas.
pub const APPLICATORS: [&str; 16] = [
    "additionalItems",
    "additionalProperties",
    "allOf",
    "anyOf",
    "contains",
    "else",
    "if",
    "items",
    "not",
    "oneOf",
    "prefixItems",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
    "contentSchema",
];

/// Keywords that hold schemas by name.
pub const MAPS: [&str; 6] =
    ["$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties"];

/// Keywords that say something about a value and hold no schema.
pub const ASSERTIONS: [&str; 21] = [
    "const",
    "dependentRequired",
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "maxContains",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minContains",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "multipleOf",
    "pattern",
    "required",
    "type",
    "uniqueItems",
];

/// Keywords that decide nothing, but help to make up a value.
pub const HINTS: [&str; 2] = ["default", "examples"];

/// The schemas directly inside a schema.
pub fn subschemas(schema: &Value) -> Vec<&Value> {
    let mut found = Vec::new();
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        match value {
            Value::Object(named) if MAPS.contains(&&**keyword) => found.extend(named.values()),
            _ if !APPLICATORS.contains(&&**keyword) => {}
            Value::Array(listed) => found.extend(listed),
            _ => found.push(value),
        }
    }
    found
}

/// The keyword that an unknown key differs from by one slip, or in case and separators.
pub fn meant_by(key: &str) -> Option<&'static str> {
    let mut keywords = APPLICATORS.into_iter().chain(MAPS).chain(ASSERTIONS).chain(["$ref"]);
    if keywords.clone().any(|keyword| keyword == key) || key.starts_with("x-") {
        return None;
    }
    let typed = key.replace(['_', '-', ' '], "").to_lowercase();
    keywords.find(|keyword| {
        // Ordinary words are one slip away from the shortest: `id`, `note`.
        let slips = usize::from(keyword.len() > 3);
        typed.len().abs_diff(keyword.len()) <= slips
            && strsim::osa_distance(&typed, &keyword.to_lowercase()) <= slips
    })
}

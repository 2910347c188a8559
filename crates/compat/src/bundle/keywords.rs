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

pub const REFERENCES: [&str; 3] = ["$ref", "$dynamicRef", "$recursiveRef"];

/// Keywords that speak of the schema itself.
const CORE: [&str; 7] =
    ["$anchor", "$comment", "$dynamicAnchor", "$id", "$recursiveAnchor", "$schema", "$vocabulary"];

/// The annotations of every draft, and then those of OpenAPI.
pub const ANNOTATIONS: [&str; 14] = [
    "contentEncoding",
    "contentMediaType",
    "default",
    "deprecated",
    "description",
    "examples",
    "readOnly",
    "title",
    "writeOnly",
    "discriminator",
    "example",
    "externalDocs",
    "nullable",
    "xml",
];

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

/// The keywords that only a schema has: all but the annotations.
pub fn all() -> impl Iterator<Item = &'static str> + Clone {
    APPLICATORS.into_iter().chain(MAPS).chain(ASSERTIONS).chain(REFERENCES).chain(CORE)
}

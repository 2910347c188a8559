//! The keywords of earlier drafts, respelled for draft 2020-12.

use serde_json::{Map, Value, json};

pub fn to_2020(schema: &mut Map<String, Value>) {
    for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if schema.get(flag).is_some_and(Value::is_boolean)
            && schema.remove(flag) == Some(Value::Bool(true))
            && let Some(limit) = schema.remove(bound)
        {
            schema.insert(flag.to_owned(), limit);
        }
    }
    let rest = schema.remove("additionalItems");
    if schema.get("items").is_some_and(Value::is_array) {
        let tuple = schema.remove("items").filter(|tuple| *tuple != json!([]));
        schema.extend(tuple.map(|tuple| ("prefixItems".to_owned(), tuple)));
        schema.extend(rest.map(|rest| ("items".to_owned(), rest)));
    }
    if let Some(Value::Object(dependencies)) = schema.remove("dependencies") {
        let (names, schemas): (Map<_, _>, Map<_, _>) =
            dependencies.into_iter().partition(|(_, dependency)| dependency.is_array());
        for (keyword, value) in [("dependentRequired", names), ("dependentSchemas", schemas)] {
            if schema.contains_key(keyword) {
                require_also(schema, json!({keyword: value}));
            } else if !value.is_empty() {
                schema.insert(keyword.to_owned(), value.into());
            }
        }
    }
}

/// A pattern such as `[a-z]*`, without anchors, matches every string.
pub fn drop_idle_pattern(schema: &mut Map<String, Value>) {
    let pattern = schema.get("pattern").and_then(Value::as_str).filter(|it| !it.starts_with('^'));
    if let Some(Ok(parsed)) = pattern.map(regex_syntax::parse)
        && parsed.properties().minimum_len() == Some(0)
        && parsed.properties().look_set().is_empty()
    {
        schema.remove("pattern");
    }
}

pub fn require_also(schema: &mut Map<String, Value>, other: Value) {
    if let Value::Array(all) = schema.entry("allOf").or_insert(json!([])) {
        all.push(other);
    }
}

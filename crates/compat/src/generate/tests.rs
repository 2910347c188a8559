use serde_json::json;

use super::*;

fn generator(schema: Value) -> Generator {
    Generator::new(&schema, &Schemas::new()).unwrap()
}

#[test]
fn each_style_fills_in_what_it_says() {
    let generator = generator(json!({
        "required": ["id"],
        "properties": {"id": {"type": "integer", "minimum": 7}, "name": {"examples": ["Ada"]}},
    }));
    assert_eq!(generator.value(Style::Smallest, 0), Some(json!({"id": 7})));
    assert_eq!(generator.value(Style::Example, 0), Some(json!({"id": 7, "name": "Ada"})));
    let varied = |seed| generator.value(Style::Varied, seed);
    assert_eq!(varied(3), varied(3));
    assert!((0..20).any(|seed| varied(seed) != varied(3)));
}

#[test]
fn demanding_schemas_get_a_value() {
    for schema in [
        json!({"type": "string", "pattern": "^(?!x)[A-Z]{2}-\\d+$", "minLength": 12}),
        json!({"type": "string", "format": "email", "minLength": 90}),
        json!({"type": "number", "exclusiveMinimum": 0.1, "exclusiveMaximum": 0.1001}),
        json!({"type": "integer", "exclusiveMinimum": i64::MAX}),
        json!({"type": "integer", "minimum": 100, "allOf": [{"multipleOf": 7}, {"multipleOf": 11}]}),
        json!({"type": "array", "minItems": 9, "uniqueItems": true, "items": {"type": "integer"}}),
        json!({"type": "array", "contains": {"const": 4}, "minContains": 2}),
        json!({"type": "object", "minProperties": 3, "propertyNames": {"pattern": "^x-[a-z]+$"}}),
        json!({"type": "object", "required": ["a"], "dependentRequired": {"a": ["b"]}}),
        json!({"oneOf": [{"type": "number"}, {"type": "integer"}]}),
        json!({"type": "object", "required": ["n"], "properties": {"n": {"anyOf": [{"$ref": "#"}, {"type": "null"}]}}}),
    ] {
        let generator = generator(schema.clone());
        for style in [Style::Smallest, Style::Example, Style::Varied] {
            assert!(generator.value(style, 1).is_some(), "{style:?} {schema}");
        }
    }
}

#[test]
fn a_schema_without_small_values_gets_none() {
    for schema in [
        json!(false),
        json!({"type": "object", "required": ["a"], "properties": {"a": {"$ref": "#"}}}),
        json!({"type": "array", "minItems": 1_000_000_000}),
        json!({"type": "string", "minLength": 1_000_000_000}),
    ] {
        assert_eq!(generator(schema).value(Style::Example, 0), None);
    }
}

//! Verdicts on generated schemas, held to a validator that reads the schemas as they are written.

use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use super::*;
use crate::{Generator, Style};

fn documents() -> impl Strategy<Value = Value> {
    let leaves = json!([null, true, 0, 1, 2, 7, -1, 1.5, "", "a", "ab", "b", "xyz"]);
    select(leaves.as_array().unwrap().clone()).prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec(("a|b|ab|c", inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

fn merged(parts: Vec<Value>) -> Value {
    parts.iter().flat_map(crate::shape::members).map(|(k, v)| (k.clone(), v.clone())).collect()
}

fn schemas() -> impl Strategy<Value = Value> {
    let leaves = json!([
        {"type": "string"}, {"type": "integer"}, {"type": "number"}, {"type": "object"},
        {"type": "array"}, {"type": ["string", "null"]}, {"enum": ["a", "b", 1]}, {"const": "a"},
        {"minimum": 1}, {"exclusiveMaximum": 2}, {"multipleOf": 2}, {"minLength": 1},
        {"maxLength": 2}, {"pattern": "^a"}, {"required": ["a"]}, {"required": ["b"]},
        {"maxItems": 1}, {"minItems": 1}, {"uniqueItems": true}, {"maxProperties": 1},
        {"additionalProperties": false}, {"items": false}, {"unevaluatedProperties": false},
        {"dependentRequired": {"a": ["b"]}}, {"properties": {"a": {"$ref": "#"}}}, {"items": {"$ref": "#"}},
    ]);
    let leaf = select(leaves.as_array().unwrap().clone());
    prop::collection::vec(leaf.clone(), 0..3).prop_map(merged).prop_recursive(
        3,
        12,
        3,
        move |inner| {
            let keyword = (0..15, inner.clone(), inner).prop_map(|(choice, a, b)| match choice {
                0 => json!({"type": "object", "properties": {"a": a}}),
                1 => json!({"properties": {"a": a, "b": b}}),
                2 => json!({"additionalProperties": a}),
                3 => json!({"patternProperties": {"^a": a}}),
                4 => json!({"patternProperties": {"b$": a}, "additionalProperties": b}),
                5 => json!({"items": a}),
                6 => json!({"prefixItems": [a]}),
                7 => json!({"anyOf": [a, b]}),
                8 => json!({"oneOf": [a, b]}),
                9 => json!({"allOf": [a, b]}),
                10 => json!({"not": a}),
                11 => json!({"if": a, "then": b}),
                12 => json!({"if": a, "else": b}),
                13 => json!({"contains": a}),
                _ => json!({"propertyNames": a}),
            });
            prop::collection::vec(prop_oneof![2 => keyword, 1 => leaf.clone()], 1..3)
                .prop_map(merged)
        },
    )
}

/// Unrelated schemas are seldom compatible, so one is the other with a part rewritten.
fn pairs() -> impl Strategy<Value = (Value, Value)> {
    (schemas(), schemas(), any::<usize>(), any::<[bool; 2]>()).prop_map(
        |(a, patch, place, [keeps, swaps])| {
            let mut parts = vec![&a];
            for index in 0.. {
                let Some(part) = parts.get(index) else { break };
                parts.extend(crate::bundle::keywords::subschemas(part));
            }
            let b = replaced(&a, parts[place % parts.len()], &patch, keeps);
            if swaps { (b, a) } else { (a, b) }
        },
    )
}

fn replaced(value: &Value, part: &Value, patch: &Value, keeps: bool) -> Value {
    let inner = |value| replaced(value, part, patch, keeps);
    match value {
        _ if std::ptr::eq(value, part) && keeps => merged(vec![part.clone(), patch.clone()]),
        _ if std::ptr::eq(value, part) => patch.clone(),
        Value::Array(items) => items.iter().map(inner).collect(),
        Value::Object(members) => members.iter().map(|(k, v)| (k.clone(), inner(v))).collect(),
        other => other.clone(),
    }
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_document_contradicts_a_verdict(
        (writer, reader) in pairs(),
        mut documents in prop::collection::vec(documents(), 60),
    ) {
        let [writes, reads] = [&writer, &reader].map(|it| jsonschema::validator_for(it).unwrap());
        let is_witness = |document: &Value| writes.is_valid(document) && !reads.is_valid(document);
        let [strict, assuming] = [true, false].map(|it| compare(&writer, &reader, Request, it));
        for diff in [&strict, &assuming] {
            prop_assert_eq!(diff.verdict == Breaking, diff.witness.as_ref().is_some_and(is_witness));
        }
        if assuming.verdict == Compatible || strict.verdict == Compatible {
            let generator = Generator::new(&writer, &Schemas::new()).unwrap();
            documents.extend((0..20).map_while(|seed| generator.value(Style::Varied, seed)));
            let sides = [&writer, &reader].map(|it| Side::new("", it, &Schemas::new()).unwrap());
            for mut document in documents {
                if strict.verdict != Compatible {
                    assumption::apply(&mut document, &sides[0], &sides[1]);
                    // Which properties a writer declares depends on the alternative that it takes.
                    let text = writer.to_string();
                    if text.contains("anyOf") || text.contains("oneOf") {
                        break;
                    }
                }
                prop_assert!(!is_witness(&document), "{} {} {}", writer, reader, document);
            }
        }
    }

    #[test]
    fn a_schema_has_no_finding_against_itself(schema in schemas(), strict: bool) {
        let diff = compare(&schema, &schema, Response, strict);
        prop_assert_eq!((diff.verdict, diff.findings), (Compatible, Vec::new()));
    }
}

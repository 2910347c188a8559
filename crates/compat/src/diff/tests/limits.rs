//! Schemas on which naive work would never end.

use serde_json::Map;

use super::*;

/// Definitions that each refer to the next, and a last one of some type.
fn chain(length: usize, link: impl Fn(Value) -> Value, last: &str) -> Value {
    let next = |index: usize| json!({"$ref": format!("#/$defs/{}", index + 1)});
    let mut definitions = Map::from_iter((0..length).map(|i| (i.to_string(), link(next(i)))));
    definitions.insert(length.to_string(), json!({"type": last}));
    json!({"$ref": "#/$defs/0", "$defs": definitions})
}

fn verdicts(length: usize, link: impl Fn(Value) -> Value) -> [Verdict; 2] {
    let (old, new) = (chain(length, &link, "integer"), chain(length, &link, "number"));
    [Request, Response].map(|direction| compare(&old, &new, direction, true).verdict)
}

#[test]
fn shared_definitions_are_compared_once() {
    let fork = |next| json!({"type": "object", "properties": {"left": next, "right": next}});
    assert_eq!(verdicts(40, fork), [Compatible, Breaking]);
}

#[test]
fn a_break_too_deep_to_reach_never_passes() {
    assert_ne!(verdicts(200, |next| json!({"items": next}))[1], Compatible);
    assert_ne!(verdicts(300, |next| json!({"allOf": [next]}))[1], Compatible);
}

#[test]
fn recursion_is_followed() {
    let tree = |leaf: &str| json!({"properties": {"children": {"items": {"$ref": "#"}}, "size": {"type": leaf}}});
    let verdicts =
        [Request, Response].map(|to| compare(&tree("integer"), &tree("number"), to, true).verdict);
    assert_eq!(verdicts, [Compatible, Breaking]);
}

#[test]
fn unions_do_not_multiply() {
    let of = |kind: &str| {
        let either = |i| json!({"anyOf": [{"required": [format!("a{i}")]}, {"required": [format!("b{i}")]}]});
        json!({"type": "object", "allOf": Value::from_iter((0..24).map(either)), "properties": {"n": {"type": kind}}})
    };
    let verdicts =
        [Request, Response].map(|to| compare(&of("integer"), &of("number"), to, true).verdict);
    assert_eq!(verdicts, [Compatible, Breaking]);
}

#[test]
fn definitions_that_all_refer_to_one_another_are_decided() {
    let web = |kind: &str| {
        let link = |to: usize| json!({"anyOf": [{"$ref": format!("#/$defs/{}", to % 300)}, {"type": "null"}]});
        let node = |i: usize| {
            let size = json!({"type": if i == 150 { kind } else { "integer" }});
            json!({"type": "object", "properties": {"a": link(i + 1), "b": link(i * 7), "size": size}})
        };
        json!({"$ref": "#/$defs/0", "$defs": Map::from_iter((0..300).map(|i| (i.to_string(), node(i))))})
    };
    let verdicts =
        [Request, Response].map(|to| compare(&web("integer"), &web("number"), to, true).verdict);
    assert_eq!(verdicts, [Compatible, Breaking]);
}

#[test]
fn nested_negations_are_left_alone() {
    assert_ne!(
        verdicts(30, |next| json!({"oneOf": [next, {"not": {"minimum": 0}}]}))[1],
        Compatible
    );
}

#[test]
fn more_parts_than_are_followed_neither_pass_nor_crash() {
    let part = |name: String, kind| json!({"properties": {name: {"type": kind}}});
    let parts = (0..520).map(|i| part(format!("p{i}"), "integer"));
    let writer = json!({"allOf": Value::from_iter(parts)});
    let either = json!({"anyOf": [{"type": "string"}, {"required": ["a"]}]});
    for reader in [part("p519".into(), "string"), either] {
        assert_ne!(compare(&writer, &reader, Request, false).verdict, Compatible);
    }
}

#[test]
fn an_endless_chain_is_refused() {
    let long = chain(600, |next| next, "string");
    let fault = diff(&long, &long, DiffOptions::default(), &Schemas::new()).unwrap_err();
    assert!(fault.cause.contains("a chain of 500 references"));
}

mod limits;
mod properties;

use serde_json::json;

use super::{Direction::*, Verdict::*, *};

fn compare(old: &Value, new: &Value, direction: Direction, strict: bool) -> Diff {
    diff(old, new, DiffOptions { direction, strict }, &Schemas::new()).unwrap()
}

/// An object with an `id`, and perhaps a `note` that is required or not.
fn object(is_closed: bool, note: Option<bool>) -> Value {
    let mut schema = json!({"type": "object", "properties": {"id": {"type": "integer"}}});
    if is_closed {
        schema["additionalProperties"] = false.into();
    }
    if let Some(is_required) = note {
        schema["properties"]["note"] = json!({"type": "string"});
        schema["required"] = if is_required { json!(["note"]) } else { json!([]) };
    }
    schema
}

#[test]
fn the_grid_of_added_and_removed_properties() {
    const Y: Verdict = Compatible;
    const N: Verdict = Breaking;
    // By default and strictly: for a response, then for a request.
    for (change, expected) in [
        ("open add optional", [Y, Y, Y, N]),
        ("open add required", [Y, Y, N, N]),
        ("open remove optional", [Y, N, Y, Y]),
        ("open remove required", [N, N, Y, Y]),
        ("closed add optional", [N, N, Y, Y]),
        ("closed add required", [N, N, N, N]),
        ("closed remove optional", [Y, Y, N, N]),
        ("closed remove required", [N, N, N, N]),
    ] {
        let is_closed = change.contains("closed");
        let (without, with) =
            (object(is_closed, None), object(is_closed, Some(change.contains("required"))));
        let (old, new) = if change.contains("add") { (without, with) } else { (with, without) };
        let nestings: [fn(&Value) -> Value; 3] = [
            Value::clone,
            |inner| json!({"type": "array", "items": {"$ref": "#/$defs/a"}, "$defs": {"a": inner}}),
            |inner| json!({"oneOf": [{"allOf": [inner]}, {"type": "null"}]}),
        ];
        for nest in nestings {
            let verdicts = [(Response, false), (Response, true), (Request, false), (Request, true)]
                .map(|(direction, strict)| {
                    compare(&nest(&old), &nest(&new), direction, strict).verdict
                });
            assert_eq!(verdicts, expected, "{change} in {}", nest(&json!("here")));
        }
    }
}

#[test]
fn the_assumption_does_not_excuse_what_a_schema_says_of_undeclared_properties() {
    let typed = |mut schema: Value| {
        schema["additionalProperties"] = json!({"type": "integer"});
        schema
    };
    let (plain, noted) = (object(false, None), object(false, Some(false)));
    for (writer, reader) in [
        (noted.clone(), typed(plain.clone())),
        (typed(plain.clone()), noted.clone()),
        (plain.clone(), object(true, None)),
        (json!({}), json!({"properties": {"a": {"type": "string"}}})),
        (json!({"allOf": [plain, {"properties": {"note": {"type": "integer"}}}]}), noted),
    ] {
        assert_eq!(
            compare(&writer, &reader, Request, false).verdict,
            Breaking,
            "{writer} {reader}"
        );
    }
}

#[test]
fn a_property_that_is_declared_deep_under_a_condition_is_not_excused() {
    let holders: [fn(Value) -> Value; 3] = [
        |inner| json!({"properties": {"payload": inner}}),
        |inner| json!({"items": inner}),
        |inner| json!({"additionalProperties": inner}),
    ];
    for hold in holders {
        let noted = |kind: &str| hold(json!({"properties": {"note": {"type": kind}}}));
        for condition in [
            json!({"if": {"maxLength": 1}, "then": noted("integer")}),
            json!({"if": {"const": 1}, "else": noted("integer")}),
        ] {
            let writer = json!({"allOf": [hold(json!({"type": "object"})), condition]});
            let diff = compare(&writer, &noted("string"), Request, false);
            assert_eq!(diff.verdict, Breaking, "{writer}");
        }
    }
}

#[test]
fn findings_say_what_changed_and_where() {
    let of = |status: Value, price: &str, required: Value| {
        let line = json!({"type": "object", "properties": {"price": {"type": price}}});
        let lines = json!({"type": "array", "items": line});
        json!({"type": "object", "required": required, "properties": {"status": {"enum": status}, "lines": lines}})
    };
    let old = of(json!(["open"]), "integer", json!(["status"]));
    let diff = compare(&old, &of(json!(["open", "held"]), "number", json!([])), Response, false);
    let lines = diff.findings.iter().map(|it| format!("{} {}: {}", it.rule, it.path, it.message));
    insta::assert_snapshot!(lines.format("\n"), @r#"
    property-required $.status: the old schema requires this property, and the new schema does not
    value-not-allowed $.status: the new schema allows "held", which the old schema does not
    type-changed $.lines[*].price: the new schema allows number, and the old schema accepts only integer
    "#);
    assert_eq!(diff.witness, Some(json!({})));
}

#[test]
fn a_format_counts_but_another_witness_is_preferred() {
    let old =
        json!({"properties": {"a": {"type": "string", "format": "date"}, "b": {"type": "string"}}});
    let mut new = old.clone();
    new["properties"]["a"]["format"] = "date-time".into();
    assert_eq!(compare(&old, &new, Response, false).findings[0].rule, Rule::FormatChanged);
    new["properties"]["b"]["type"] = "boolean".into();
    assert_eq!(compare(&old, &new, Response, false).witness, Some(json!({"b": true})));
}

#[test]
fn null_is_a_witness_and_no_witness_has_no_key() {
    let (old, new) = (json!({"type": "string"}), json!({"type": ["string", "null"]}));
    let breaking = compare(&old, &new, Response, false);
    assert_eq!(json!(breaking).get("witness"), Some(&Value::Null));
    assert_eq!(serde_json::from_value::<Diff>(json!(breaking)).unwrap(), breaking);
    assert_eq!(json!(compare(&old, &new, Request, false)).get("witness"), None);
}

#[test]
fn what_cannot_be_told_is_undecided() {
    let (old, new) = (
        json!({"type": "string", "pattern": "^[ab]+$"}),
        json!({"type": "string", "pattern": "^(?=a)(ab)+$"}),
    );
    let diff = compare(&old, &new, Response, false);
    assert_eq!(
        (diff.verdict, diff.witness, diff.findings[0].rule),
        (Undecided, None, Rule::Undecided)
    );
}

#[test]
fn a_change_in_a_referenced_revision_is_seen() {
    let registry = |kind: &str| serde_json::from_value(json!({"id.v1": {"type": kind}})).unwrap();
    let schema = json!({"items": {"$ref": "id.v1"}});
    let diff = diff_across(
        (&schema, &registry("integer")),
        (&schema, &registry("string")),
        DiffOptions::default(),
    );
    assert_eq!(diff.unwrap().witness, Some(json!(["text"])));
}

#[test]
fn widening_one_of_two_overlapping_alternatives_does_not_pass() {
    let of = |sizes: Value| {
        let tagged = |tag: &str, rest: Value| json!({"type": "object", "required": ["type"], "properties": {"type": {"const": tag}, "rest": rest}});
        let item = json!({"oneOf": [tagged("text", json!({"$ref": "#"})), tagged("image", json!({"enum": sizes}))]});
        let plain = json!({"type": "object", "required": ["type", "role"], "properties": {"type": {"const": "text"}}});
        json!({"oneOf": [plain, item]})
    };
    let (old, new) = (of(json!(["s"])), of(json!(["s", "l"])));
    assert_eq!(compare(&old, &new, Response, true).verdict, Breaking);
    // What fitted only the plain alternative may now fit both.
    assert_ne!(compare(&old, &new, Request, true).verdict, Compatible);
}

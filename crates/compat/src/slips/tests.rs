use contract_model::pact::Pact;
use serde_json::json;

use super::*;
use crate::{
    Validator,
    openapi::{Contract, Document, Outcome},
};

const ORDERS: &str = "
openapi: 3.0.3
paths:
  /orders:
    get:
      responses:
        200:
          content:
            application/json:
              schema:
                own: 1
                properties:
                  link: {allOf: [{format: url}]}
                  format: {format: date, readOnly: true, nullable: true}
";

#[test]
fn what_would_check_nothing_is_refused() {
    for (schema, place, advice) in [
        (json!({"type": "object", "status": {"type": "integer"}}), "$.status", "`properties`"),
        (json!({"id": {"type": "integer"}}), "$.id", "`properties`"),
        (json!({"anyOf": [{"quantity": 3}]}), "$.anyOf[0].quantity", "`x-`"),
        (json!({"descripton": "a"}), "$.descripton", "`description`?"),
        (json!({"items": {"format": "emial"}}), "$.items.format", "`email`?"),
        (json!({"format": "dateTime"}), "$.format", "`date-time`?"),
        (json!({"format": "url"}), "$.format", "`uri`?"),
    ] {
        let faults = in_schema(&schema, "$");
        assert_eq!(Vec::from_iter(faults.iter().map(|it| &it.place)), [place]);
        assert!(faults[0].cause.contains(advice), "{faults:?}");
    }
}

#[test]
fn annotations_extensions_and_other_formats_are_allowed() {
    let schema = json!({
        "$schema": "a", "id": "b", "$comment": "c", "title": "d", "deprecated": true, "x-own": {"a": 1},
        "example": {"a": 1}, "nullable": true, "discriminator": {}, "xml": {}, "externalDocs": {},
        "const": {"format": "emial"}, "dependencies": {"a": ["b"]},
        "properties": {"format": {"format": "int64"}, "key": {"format": "ulid"}},
    });
    assert_eq!(in_schema(&schema, "$"), []);
}

#[test]
fn each_format_that_is_suggested_is_asserted() {
    for format in FORMATS {
        let validator = Validator::new(&json!({"format": format}), &Default::default()).unwrap();
        assert!(!validator.is_valid(&json!("( {\\")), "{format}");
    }
}

#[test]
fn a_schema_taken_from_openapi_may_stand_in_a_fixture() {
    let endpoints = Document::parse(ORDERS).unwrap().endpoints();
    let schema = endpoints[0].responses["200"].as_ref().unwrap();
    assert_eq!(in_schema(schema, "$"), []);
    assert_eq!(schema["properties"]["format"]["format"], "date");
}

#[test]
fn a_misspelt_part_of_a_pact_does_not_pass_against_openapi() {
    for (key, outcome) in [("bdy", Outcome::Unknown), ("comment", Outcome::Passed)] {
        let pact = json!({"consumer": {"name": "a"}, "provider": {"name": "b"}, "interactions": [{
            "description": "orders",
            "request": {"method": "GET", "path": "/orders"},
            "response": {"status": 200, key: {"gone": 1}},
        }]});
        let text = pact.to_string();
        let pact = Pact::parse(&text).unwrap();
        assert_eq!(Document::parse(ORDERS).unwrap().check(Contract::Pact(&pact)).outcome, outcome);
    }
}

use contract_model::fixture::FixtureSet;
use itertools::Itertools;
use serde_json::{Value, json};

use super::*;

const PETS: &str = r##"
openapi: 3.0.3
servers: [{url: "https://{region}.example.com/{base}", variables: {region: {default: eu}, base: {default: v1}}}]
paths:
  /pets:
    get:
      parameters:
        - {name: tags, in: query, explode: false, schema: {type: array, items: {enum: [a, b]}}}
        - {name: page, in: query, style: deepObject, schema: {type: object, properties: {size: {type: integer}}}}
        - {name: X-Tenant, in: header, required: true, schema: {type: integer}}
      responses: {200: {description: ok}}
    post:
      security: [{key: [], app: []}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}
      responses: {201: {description: ok}, default: {description: error}}
  /pets/mine:
    get: {responses: {204: {description: ok}}}
  /pets/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get:
      responses:
        200: {content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}, application/xml: {}}}
        4XX: {content: {application/json: {schema: {properties: {why: {type: string}}, required: [why]}}}}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
    app: {type: apiKey, in: header, name: X-App}
  schemas:
    Pet:
      type: object
      required: [id, name, owner, size]
      discriminator: {propertyName: kind}
      properties:
        id: {type: integer, readOnly: true}
        kind: {type: string}
        name: {type: string, pattern: "^[a-z0-9]+$"}
        size: {enum: [small, large]}
        owner: {type: string, nullable: true}
        pin: {type: string, writeOnly: true}
    Cat:
      allOf: [{$ref: "#/components/schemas/Pet"}, {required: [lives], properties: {lives: {type: integer}}}]
"##;

/// The outcome, and each problem's rule and place.
fn summary(report: &Report) -> String {
    let problems = report.interactions.iter().flat_map(|it| it.errors.iter().chain(&it.warnings));
    let problems = problems.map(|it| format!(", {} {}", it.rule, it.place));
    format!("{:?}{}", report.outcome, problems.format(""))
}

fn check_against(document: &str, interaction: Value) -> String {
    let pact = json!({"consumer": {"name": "c"}, "provider": {"name": "p"}, "interactions": [interaction]}).to_string();
    summary(&Document::parse(document).unwrap().check(Contract::Pact(&Pact::parse(&pact).unwrap())))
}

fn check(request: Value, response: Value) -> String {
    check_against(PETS, json!({"request": request, "response": response}))
}

fn expecting(body: Value) -> String {
    check(json!({"path": "/pets/1"}), json!({"body": body}))
}

fn fixture(rest: Value) -> String {
    fixture_against(PETS, rest)
}

fn fixture_against(document: &str, rest: Value) -> String {
    let mut interaction =
        json!({"description": "a pet", "request": {"path": "/pets/{id}", "params": {"id": 1}}});
    interaction.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    let set = json!({"consumer": "c", "provider": "p", "interactions": [interaction]});
    let pinned = FixtureSet::from_document(set).unwrap().pin_from(&Default::default()).unwrap();
    summary(&Document::parse(document).unwrap().check(Contract::Fixtures(&pinned)))
}

#[test]
fn paths_are_routed() {
    for (method, path, status, expected) in [
        ("get", "/pets/1", 200, "Passed"),
        ("GET", "/v1/pets/1", 200, "Passed"),
        ("GET", "/pets/mine", 204, "Passed"),
        ("GET", "/v2/pets/1", 200, "Failed, path-unknown request.path"),
        ("GET", "/pets/x", 200, "Failed, parameter-invalid request.path.id"),
        ("GET", "/pets/x", 404, "Passed"),
        ("PUT", "/pets/1", 200, "Failed, method-unknown request.method"),
        ("GET", "/Pets/1/", 200, "Unknown, path-inexact request.path"),
        ("GET", "/pets/1", 500, "Failed, status-unknown response.status"),
        ("POST", "/pets", 500, "Passed, status-by-default response.status"),
    ] {
        assert_eq!(
            check(json!({"method": method, "path": path}), json!({"status": status})),
            expected,
            "{path}"
        );
    }
}

#[test]
fn parameters_are_read_in_their_styles() {
    let ask = |query: &str, headers: Value| {
        check(json!({"path": "/pets", "query": query, "headers": headers}), json!({}))
    };
    let tenant = || json!({"x-tenant": "7"});
    assert_eq!(ask("tags=a,b&page[size]=5", tenant()), "Passed");
    assert_eq!(ask("tags=a,c", tenant()), "Failed, parameter-invalid request.query.tags[1]");
    assert_eq!(
        ask("page[size]=big", tenant()),
        "Failed, parameter-invalid request.query.page.size"
    );
    assert_eq!(ask("other=1", tenant()), "Passed, request-part-undeclared request.query.other");
    assert_eq!(ask("", json!({})), "Failed, parameter-missing request.header.X-Tenant");
}

#[test]
fn a_request_needs_all_its_keys_and_a_valid_body() {
    let post = |headers: &Value, body: &Value, status: u16| {
        check(
            json!({"method": "POST", "path": "/pets", "headers": headers, "body": body}),
            json!({"status": status}),
        )
    };
    let (keys, pet) = (
        json!({"X-Key": "k", "X-App": "a"}),
        json!({"name": "rex", "owner": null, "size": "small"}),
    );
    assert_eq!(post(&keys, &pet, 201), "Passed");
    assert_eq!(post(&keys, &pet, 200), "Failed, status-unknown response.status");
    assert_eq!(post(&json!({"X-Key": "k"}), &pet, 201), "Failed, credentials-missing request");
    assert_eq!(
        post(&keys, &json!({"name": "rex", "owner": "a"}), 201),
        "Failed, request-body-invalid request.body"
    );
    assert_eq!(post(&keys, &Value::Null, 201), "Failed, request-body-missing request.body");
}

#[test]
fn an_expected_body_is_a_declared_part_of_the_response() {
    assert_eq!(expecting(json!({"id": 1})), "Passed");
    assert_eq!(expecting(json!({"kind": "Cat", "lives": 9})), "Passed");
    assert_eq!(expecting(json!({"lives": 9})), "Failed, field-undeclared response.body.lives");
    assert_eq!(expecting(json!({"pin": "1"})), "Failed, field-undeclared response.body.pin");
    assert_eq!(expecting(json!({"id": "1"})), "Failed, response-body-invalid response.body.id");
    for falsy in [json!(0), json!(false)] {
        assert_eq!(expecting(falsy), "Failed, response-body-invalid response.body");
    }
    let untyped = check(json!({"path": "/pets/1"}), json!({"status": 404, "body": {"how": "x"}}));
    assert_eq!(untyped, "Failed, field-undeclared response.body.how");
}

#[test]
fn relying_on_more_than_is_promised_warns() {
    assert_eq!(expecting(json!({"owner": "a"})), "Passed, field-nullable response.body.owner");
    assert_eq!(expecting(json!({"kind": "Pet"})), "Passed");
    let matching = |rules: Value| {
        check(json!({"path": "/pets/1"}), json!({"body": {"name": "a"}, "matchingRules": rules}))
    };
    let narrower = "Passed, expectation-narrower response.body.name";
    assert_eq!(matching(json!({"$.body.name": {"regex": "[a-z]+"}})), narrower);
    assert_eq!(
        matching(json!({"body": {"$['name']": {"matchers": [{"regex": "[a-z]+"}]}}})),
        narrower
    );
    assert_eq!(matching(json!({"$.body.name": {"regex": "\\w+"}})), "Passed");
}

#[test]
fn content_types_are_negotiated() {
    let get = |accept: &str, response: Value| {
        check(json!({"path": "/pets/1", "headers": {"Accept": accept}}), response)
    };
    let xml =
        json!({"headers": {"Content-Type": "application/xml; charset=utf-8"}, "body": "<pet/>"});
    assert_eq!(get("application/*", xml), "Passed, body-unchecked response.body");
    assert_eq!(get("text/csv", json!({})), "Failed, accept-unmet request.header.accept");
    let csv = json!({"headers": {"Content-Type": "text/csv"}});
    assert_eq!(get("*/*", csv), "Failed, content-type-unknown response.header.content-type");
}

#[test]
fn swagger_has_forms_and_a_base_path() {
    let document = json!({"swagger": "2.0", "basePath": "/api", "paths": {"/login": {"post": {
        "parameters": [{"name": "pin", "in": "formData", "type": "integer", "required": true}],
        "responses": {"200": {"schema": {"properties": {"token": {"type": "string"}}}}},
    }}}});
    let login = |body: &str| {
        let headers = json!({"Content-Type": "application/x-www-form-urlencoded"});
        let request =
            json!({"method": "POST", "path": "/api/login", "headers": headers, "body": body});
        check_against(
            &document.to_string(),
            json!({"request": request, "response": {"body": {"token": "t"}}}),
        )
    };
    assert_eq!(login("pin=12"), "Passed, field-optional response.body.token");
    assert!(login("pin=x").starts_with("Failed, request-body-invalid request.body.pin"));
}

#[test]
fn a_fixtures_schema_must_take_all_that_the_provider_may_send() {
    let field = |name: &str, schema: Value| {
        fixture(
            json!({"response": {"status": 200, "schema": {"required": [name], "properties": {name: schema}}}}),
        )
    };
    assert_eq!(field("id", json!({"type": "number"})), "Passed");
    assert_eq!(
        field("id", json!({"type": "string"})),
        "Failed, response-body-invalid response.body.id"
    );
    assert_eq!(field("id", json!({"const": 1})), "Passed, expectation-narrower response.body.id");
    assert_eq!(
        field("id", json!({"const": "1"})),
        "Failed, response-body-invalid response.body.id"
    );
    assert_eq!(
        field("size", json!({"enum": ["small", "tiny"]})),
        "Failed, response-body-invalid response.body.size"
    );
    assert_eq!(field("kind", json!({})), "Passed, field-optional response.body.kind");
    assert_eq!(
        field("owner", json!({"type": "string"})),
        "Passed, field-nullable response.body.owner"
    );
    assert_eq!(
        field("name", json!({"pattern": "^[a-z]+$"})),
        "Passed, expectation-narrower response.body.name"
    );
    assert_eq!(field("age", json!({})), "Failed, field-undeclared response.body.age");
    assert!(field("pin", json!({})).starts_with("Failed, field-undeclared response.body.pin"));
}

/// A consumer's schema for `size`, against the provider's.
fn size(promised: &str, expected: Value) -> String {
    let schema = json!({"properties": {"size": expected}});
    let document = PETS.replace("{enum: [small, large]}", promised);
    fixture_against(&document, json!({"response": {"status": 200, "schema": schema}}))
}

#[test]
fn a_providers_schema_that_allows_nothing_proves_nothing() {
    for slip in [
        "{type: int}",
        "{type: string, enum: [1, 2]}",
        "{nullable: true, allOf: [{type: Integer}]}",
        "{type: array, items: {type: int}}",
    ] {
        let found = size(slip, json!({"type": ["array", "null"], "items": {"type": "boolean"}}));
        assert_eq!(found, "Unknown, uncheckable response.body.size", "{slip}");
    }
}

#[test]
fn a_comparison_that_gave_up_is_no_warning() {
    let link = |i: usize| {
        (i.to_string(), json!({"allOf": [{"$ref": format!("#/properties/size/$defs/{}", i + 1)}]}))
    };
    let chain =
        Value::from_iter((0..100).map(link).chain([("100".into(), json!({"type": "string"}))]));
    let expected = json!({"$ref": "#/properties/size/$defs/0", "$defs": chain});
    let found = size("{type: integer, nullable: true}", expected);
    assert_eq!(found, "Unknown, uncheckable response.body.size");
}

#[test]
fn what_a_subtype_or_a_condition_declares_must_fit_too() {
    let lives = |kind: &str| {
        fixture(
            json!({"response": {"status": 200, "schema": {"properties": {"lives": {"type": kind}}}}}),
        )
    };
    assert_eq!(lives("number"), "Passed");
    assert_eq!(lives("string"), "Failed, response-body-invalid response.body.lives");
    let conditional =
        "{type: object, if: {required: [cm]}, then: {properties: {cm: {type: integer}}}}";
    let cm = |kind: &str| size(conditional, json!({"properties": {"cm": {"type": kind}}}));
    assert_eq!(cm("number"), "Passed, expectation-narrower response.body.size.cm");
    assert_eq!(cm("string"), "Failed, response-body-invalid response.body.size.cm");
}

#[test]
fn what_only_a_run_can_check_stays_unknown() {
    let formula = json!({"response": {"status": 200}, "ensures": ["response_code(this) == 200"]});
    assert_eq!(fixture(formula), "Unknown, needs-live-run ensures");
    assert_eq!(
        fixture(json!({"response": {"status": 200}, "variants": [{"name": "a"}]})),
        "Unknown, needs-live-run variants"
    );
    let message = json!({"type": "Asynchronous/Messages", "contents": {}});
    assert_eq!(check_against(PETS, message), "Unknown, needs-live-run ");
}

#[test]
fn a_value_that_a_run_fills_in_fails_nothing() {
    let asking = |id: &str| {
        fixture(json!({"request": {"path": format!("/pets/{id}")}, "response": {"status": 200}}))
    };
    assert_eq!(asking("$state.id"), "Unknown, needs-live-run request.path.id");
    assert_eq!(asking("$price.net"), "Failed, parameter-invalid request.path.id");
}

#[test]
fn a_headers_pattern_must_be_one_that_the_provider_can_meet() {
    let declared = "200: {headers: {X-Cache: {schema: {enum: [hit, miss]}}}, content:";
    let document = PETS.replace("200: {content:", declared);
    for (name, met, unmet) in [("content-type", "xml$", "csv"), ("x-cache", "^m", "^stale")] {
        let [met, unmet] = [met, unmet].map(|pattern| {
            let response = json!({"status": 200, "headers": {name: {"matches": pattern}}});
            fixture_against(&document, json!({"response": response}))
        });
        assert_eq!(met, "Passed");
        assert_eq!(unmet, format!("Unknown, needs-live-run response.header.{name}"));
    }
}

#[test]
fn a_faulty_document_is_refused_with_the_place() {
    let place = |text: &str| Document::parse(text).unwrap_err().place;
    assert_eq!(place("openapi: 4.0.0"), "openapi");
    assert_eq!(place("openapi: 3.0.0\npaths: {a: 1, a: 2}"), "line 2, column 15");
    assert_eq!(place("openapi: 3.0.0\npaths: {/a: {$ref: other.yaml}}"), r#"$.paths["/a"]"#);
    assert!(place(&PETS.replace("required: true", "required: yes")).ends_with(".required"));
    assert!(place(&PETS.replace("    Pet:", "    Pat:")).ends_with(".schema"));
}

#[test]
fn yaml_may_hold_bounds_that_a_generator_rounded() {
    let rounded = PETS
        .replace("readOnly: true", "minimum: -9223372036854776000, maximum: 18446744073709552000");
    let interaction = json!({"request": {"path": "/pets/1"}, "response": {"body": {"id": 1}}});
    assert_eq!(check_against(&rounded, interaction), "Passed");
}

#[test]
fn numbers_that_rounding_would_make_equal_never_pass() {
    let document = |keyword: &str| PETS.replace("readOnly: true", keyword);
    let check = |keyword, id: &str| {
        let headers = json!({"content-type": "application/json"});
        let response = json!({"headers": headers, "body": format!(r#"{{"id": {id}}}"#)});
        let interaction = json!({"request": {"path": "/pets/1"}, "response": response});
        check_against(&document(keyword), interaction)
    };
    for (keyword, id) in [
        ("minimum: -9223372036854775808", "-9223372036854775809"),
        ("maximum: 18446744073709551617", "18446744073709551618"),
        ("maximum: 99999999999999999999", "1e20"),
        ("enum: [1e20]", "100000000000000000001"),
    ] {
        assert!(check(keyword, id).contains("needs-live-run"), "{keyword}");
    }
    for id in ["7", "18446744073709000000", "-123456789012345678901234"] {
        assert_eq!(check("maximum: 18446744073709551617", id), "Passed", "{id}");
    }
    let digest = |keyword| Document::digest(&document(keyword));
    assert_ne!(digest("maximum: 18446744073709551617"), digest("maximum: 18446744073709551618"));
    let place = digest("const: 18446744073709551617").unwrap_err().place;
    assert_eq!(place, "components.schemas.Pet.properties.id.const");
}

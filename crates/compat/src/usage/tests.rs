use contract_model::{fixture::FixtureSet, pact::Pact};
use itertools::Itertools;
use serde_json::json;

use super::*;

const SHOP: &str = r##"
swagger: "2.0"
paths:
  /carts/{id}:
    get: {responses: {200: {schema: {$ref: "#/definitions/Cart"}}}}
    delete: {responses: {204: {}}}
definitions:
  Cart:
    properties:
      lines: {items: {properties: {sku: {}, price: {}}}}
      stock: {additionalProperties: {type: integer}}
      parent: {$ref: "#/definitions/Cart"}
"##;

fn report(document: Option<&str>, more: &str) -> String {
    let interaction = json!({"request": {"path": "/carts/7"}, "response": {"body": {"lines": [{"sku": "a"}], "stock": {"a": 1}}}});
    let pact = json!({"consumer": {"name": "web"}, "provider": {"name": "shop"}, "interactions": [interaction]}).to_string();
    let pact = Pact::parse(&pact).unwrap();
    let set = format!(
        "consumer: ios\nprovider: shop\ninteractions:\n- {{description: a cart, {more}
          request: {{path: /carts/8}}, response: {{status: 200, schema: {{required: [lines]}}}}}}"
    );
    let fixtures = FixtureSet::parse(&set).unwrap().pin_from(&Default::default()).unwrap();
    let contracts =
        [("web", "1", Contract::Pact(&pact)), ("ios", "2", Contract::Fixtures(&fixtures))];
    let usage = usage(contracts, document.map(|text| Document::parse(text).unwrap()).as_ref());
    let users = |all: &BTreeSet<ConsumerVersion>| {
        all.iter().map(|it| format!(" {}@{}", it.consumer, it.version)).join("")
    };
    let mut lines = Vec::new();
    for operation in &usage.operations {
        lines.push(format!(
            "{} {}{}",
            operation.method,
            operation.path,
            users(&operation.consumers)
        ));
        lines.extend(
            operation
                .fields
                .iter()
                .map(|it| format!("- {}{}", it.field.field, users(&it.consumers))),
        );
        let unused = operation
            .unused_fields
            .iter()
            .flatten()
            .filter(|it| !it.field.starts_with("$.parent."));
        lines.extend(unused.map(|it| format!("- {} unused", it.field)));
    }
    lines.join("\n")
}

#[test]
fn a_document_groups_paths_and_shows_what_nobody_uses() {
    insta::assert_snapshot!(report(Some(SHOP), ""), @r"
    DELETE /carts/{id}
    GET /carts/{id} ios@2 web@1
    - $.lines ios@2 web@1
    - $.lines[*].sku web@1
    - $.stock web@1
    - $.stock.* web@1
    - $.lines[*].price unused
    - $.parent unused
    ");
}

#[test]
fn without_a_document_paths_stay_as_they_are() {
    insta::assert_snapshot!(report(None, ""), @r"
    GET /carts/7 web@1
    - $.lines web@1
    - $.lines[*].sku web@1
    - $.stock web@1
    - $.stock.a web@1
    GET /carts/8 ios@2
    - $.lines ios@2
    ");
}

#[test]
fn no_field_is_called_unused_where_a_formula_may_read_it() {
    assert!(
        !report(Some(SHOP), "ensures: [response_body(this).parent == null],").contains("unused")
    );
}

#[test]
fn a_probe_or_a_sequence_uses_what_it_calls() {
    let set = "
consumer: ios
provider: shop
interactions:
  - description: a new cart
    request: {method: POST, path: /carts}
    response: {status: 201}
    ensures: has(response_body(GET /carts/{response_body(this).id}).stock)
protocols: [{name: live, events: {}}]
sequences:
  - name: emptying
    protocol: live
    steps: [{request: {method: DELETE, path: /carts/7}, response: {status: 204}}]
";
    let fixtures = FixtureSet::parse(set).unwrap().pin_from(&Default::default()).unwrap();
    let document = Document::parse(SHOP).unwrap();
    let usage = usage([("ios", "2", Contract::Fixtures(&fixtures))], Some(&document));
    assert_eq!(usage.operations.len(), 3);
    for OperationUsage { method, consumers, unused_fields, .. } in usage.operations {
        assert_eq!((consumers.len(), unused_fields), (1, None), "{method}");
    }
}

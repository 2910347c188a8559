use serde_json::json;

use super::{Listening, answer};
use crate::support::Project;

fn sample() -> Listening {
    let fixtures = Project::repository().join("examples/fixtures");
    let registry = Project::repository().display();
    Listening::start(&Project::new(), &format!("mock {} --registry {registry}", fixtures.display()))
}

#[test]
fn it_answers_with_examples_or_made_up_values_and_explains_the_rest() {
    let mock = sample();
    assert_eq!(answer(mock.ask("GET /products/p-1")).1["name"], "Oat milk");
    assert_eq!(answer(mock.ask("GET /products/p-404")).0, 404);
    let line = json!({"productId": "p-3", "quantity": 2.0});
    let (status, made_up) = answer(mock.ask("POST /carts/7/lines").json(&line));
    assert!(status == 201 && made_up["product"]["price"].is_object());
    let (status, miss) = answer(mock.ask("POST /chat").json(&json!({"message": "hello"})));
    let cause = r#"body $.message: expected "I need milk" but was "hello""#;
    assert_eq!((status, &miss["nearest"][0]["differences"]), (500, &json!([cause])));
    let miss = answer(mock.ask("GET /products/p-1?token=hunter22")).1;
    assert_eq!(miss["nearest"][0]["differences"][0], "query token: is not in the contract");
}

#[test]
fn each_client_gets_what_its_profile_has() {
    let mock = sample();
    let contract = |version| {
        let request = mock.ask("POST /chat").json(&json!({"message": "I need milk"}));
        let request =
            request.header("X-Client-Platform", "ios").header("X-Client-Version", version);
        answer(request).1["events"][1]["contract"].clone()
    };
    assert_eq!([contract("5.3"), contract("1.0")], [json!("action.add.v1"), json!(null)]);
}

#[test]
fn a_pact_is_matched_by_its_rules_and_chosen_by_its_state() {
    let interaction = |state, status| {
        let rules = json!({"body": {"$.n": {"matchers": [{"match": "type"}]}}});
        json!({
            "description": "an order",
            "providerStates": [{"name": state}],
            "request": {"method": "POST", "path": "/orders", "query": {"a": ["1"]},
                "headers": {"Content-Type": "application/json"}, "body": {"n": 1}, "matchingRules": rules},
            "response": {"status": status, "body": {"state": state}},
        })
    };
    let pact = json!({
        "consumer": {"name": "web"},
        "provider": {"name": "shop"},
        "interactions": [interaction("sold out", 409), interaction("in stock", 201)],
        "metadata": {"pactSpecification": {"version": "3.0.0"}},
    });
    let project = Project::new();
    let mock = Listening::start(project.write("pact.json", pact), "mock pact.json --port 0");
    let order = |query, n| mock.ask(&format!("POST /orders{query}")).json(&json!({"n": n}));
    assert_eq!(answer(order("?a=1", json!(5))), (201, json!({"state": "in stock"})));
    assert_eq!(answer(order("?a=1", json!(5)).header("X-Contract-State", "sold out")).0, 409);
    assert_eq!(answer(order("", json!(5))).0, 500);
    let (status, miss) = answer(order("?a=1", json!("five")));
    assert!(status == 500 && miss.to_string().contains("body $.n"), "{miss}");
}

#[test]
fn the_more_literal_path_wins() {
    let case = |path, status| json!({"description": path, "request": {"method": "GET", "path": path}, "response": {"status": status}});
    let cases = [("/$state.kind/$state.id", 202), ("/orders/$state.id", 200), ("/orders/9", 404)];
    let cases = cases.map(|(path, status)| case(path, status));
    let set = json!({"consumer": "web", "provider": "shop", "interactions": cases});
    let mut any_user = case("/users/1", 200);
    any_user["request"]["matchingRules"] =
        json!({"path": {"matchers": [{"match": "regex", "regex": "/users/[0-9]+"}]}});
    let pact = json!({
        "consumer": {"name": "web"},
        "provider": {"name": "shop"},
        "interactions": [any_user, case("/users/9", 410)],
        "metadata": {"pactSpecification": {"version": "3.0.0"}},
    });
    let project = Project::new();
    project.write("set.json", set).write("pact.json", pact);
    let mock = Listening::start(&project, "mock set.json pact.json");
    let status = |path| mock.ask(&format!("GET {path}")).send().unwrap().status().as_u16();
    let paths = ["/orders/9", "/orders/8", "/users/9", "/users/8", "/carts/9"];
    assert_eq!(paths.map(status), [404, 200, 410, 200, 202]);
}

#[test]
fn only_local_pages_may_read_it() {
    let mock = sample();
    let allows = |origin| {
        let preflight = mock.ask("OPTIONS /chat").header("access-control-request-method", "POST");
        let response = preflight.header("origin", origin).send().unwrap();
        response.headers().contains_key("access-control-allow-origin")
    };
    assert!(allows("http://localhost:3000") && !allows("https://shop.example"));
}

use base64::{Engine, prelude::BASE64_STANDARD};

use super::*;

fn with_pact(specification: &str, interactions: Value) -> Project {
    let project = Project::new();
    project.write("pact.json", pact(specification, interactions));
    project
}

#[test]
fn each_kind_of_body_is_matched_by_its_content() {
    for (content_type, expected, same, other) in [
        ("application/json", json!({"a": 1}), &br#"{"b": 2, "a": 1}"#[..], &br#"{"a": 2}"#[..]),
        ("application/xml", json!("<a x=\"1\"/>"), b"<a y='2' x='1'></a>", b"<a x='2'/>"),
        ("text/plain", json!("hello"), b"hello", b"hullo"),
        ("application/octet-stream", json!("AP8="), b"\0\xff", b"\0\xfe"),
    ] {
        let response =
            json!({"status": 200, "headers": {"Content-Type": content_type}, "body": expected});
        let project =
            with_pact("3.0.0", json!([{"description": "a", "request": {}, "response": response}]));
        for (body, code) in [(same, 0), (other, 1)] {
            let provider = Provider::start(move |_| Answer::of_type(content_type, body));
            project.run(&provider.verify("pact.json")).exits(code);
        }
    }
}

#[test]
fn a_date_in_a_header_is_not_split_at_its_comma() {
    let date = "Wed, 21 Oct 2015 07:28:00 GMT";
    let rule = json!({"matchers": [{"match": "regex", "regex": r"\w{3}, \d\d .* GMT"}]});
    let project = with_pact(
        "3.0.0",
        json!([{
            "description": "a",
            "request": {"headers": {"If-Range": date}},
            "response": {"headers": {"Sunset": date}, "matchingRules": {"header": {"Sunset": rule}}},
        }]),
    );
    let provider =
        Provider::start(|_| Answer::status(200).with("sunset", "Thu, 01 Jan 2032 00:00:00 GMT"));
    project.run(&provider.verify("pact.json")).exits(0);
    assert_eq!(provider.asked()[0].header("if-range"), date);
}

#[test]
fn values_from_a_provider_state_reach_the_request() {
    let project = with_pact(
        "3.0.0",
        json!([{
            "description": "a",
            "providerStates": [{"name": "an order", "params": {"size": 2}}],
            "request": {
                "path": "/orders/1",
                "generators": {"path": {"type": "ProviderState", "expression": "/orders/${id}"}},
            },
            "response": {"status": 200},
        }]),
    );
    let provider = Provider::start(|_| Answer::json(json!({"id": 42})));
    let flags = "+states --state-change-as-query --state-change-teardown --base-path v2 pact.json";
    project.run(&provider.verify(flags)).exits(0);
    assert_eq!(
        provider.lines(),
        [
            "POST /state?action=setup&state=an+order&size=2",
            "GET /v2/orders/42",
            "POST /state?action=teardown&state=an+order&size=2",
        ]
    );
}

#[test]
fn a_state_call_that_fails_fails_its_interaction_and_no_other() {
    let project =
        with_pact("3.0.0", json!(["GET /a given bad", "GET /b given good"].map(expects_ok)));
    for action in ["setup", "teardown"] {
        let fails = move |body: Value| body["state"] == "bad" && body["action"] == action;
        let provider =
            Provider::start(move |it| Answer::status(if fails(it.json()) { 500 } else { 200 }));
        let run = project.run(&provider.verify("+states --state-change-teardown pact.json"));
        run.exits(1)
            .says(&format!("its {action} was answered with 500"))
            .says("1 passed, 1 failed");
    }
}

#[test]
fn messages_are_asked_for_at_the_message_endpoint() {
    let contents = json!({"content": {"id": 1}, "contentType": "application/json"});
    let rules = json!({"body": {"$.id": {"matchers": [{"match": "integer"}]}}});
    let project = with_pact(
        "4.0",
        json!([
            {
                "type": "Asynchronous/Messages", "description": "an event",
                "contents": contents, "matchingRules": rules, "metadata": {"topic": "orders"},
            },
            {
                "type": "Synchronous/Messages", "description": "a reply",
                "request": {"contents": contents}, "response": [{"contents": contents, "matchingRules": rules}],
            },
        ]),
    );
    for (topic, id, summary) in [
        ("orders", json!(7), "2 passed"),
        ("other", json!(7), "1 passed, 1 failed"),
        ("orders", json!("7"), "0 passed, 2 failed"),
    ] {
        let metadata = BASE64_STANDARD.encode(json!({"topic": topic}).to_string());
        let provider = Provider::start(move |_| {
            Answer::json(json!({"id": id})).with("pact-message-metadata", &metadata)
        });
        project
            .run(&provider.verify(&format!("--message-url {}/messages pact.json", provider.url)))
            .says(summary);
        assert_eq!(provider.lines(), ["POST /messages"; 2]);
        assert_eq!(provider.asked()[1].json()["request"]["contents"]["content"], json!({"id": 1}));
    }
}

#[test]
fn what_needs_a_plugin_is_not_verified_and_a_pending_failure_does_not_block() {
    let mut interaction = expects_ok("GET /a");
    interaction["type"] = json!("Synchronous/HTTP");
    interaction["pluginConfiguration"] = json!({"csv": {}});
    let provider = Provider::agreeable();
    let run = with_pact("4.0", json!([interaction])).run(&provider.verify("pact.json"));
    run.exits(1).says("not verified").says("the plugin `csv`");
    assert!(provider.asked().is_empty());

    interaction["pending"] = json!(true);
    with_pact("4.0", json!([interaction]))
        .run(&provider.verify("pact.json"))
        .exits(0)
        .says("but pending");
}

#[test]
fn finding_nothing_to_check_is_a_failure() {
    let (project, provider) =
        (with_pact("3.0.0", json!([expects_ok("GET /a")])), Provider::agreeable());
    project
        .run(&provider.verify("--filter-description nothing pact.json"))
        .exits(1)
        .says("no case matches");
    let misspelt = provider.verify("pact.json").replace("--provider shop", "--provider shops");
    project.run(&misspelt).exits(1).says("no contracts").says("did you mean `shop`?");
    project.run(&format!("{misspelt} --allow-no-contracts")).exits(0);
}

#[test]
fn a_provider_that_never_answers_fails_at_the_timeout() {
    let provider = Provider::start(|_| {
        loop {
            std::thread::park()
        }
    });
    let project = with_pact("3.0.0", json!([expects_ok("GET /a")]));
    project.run(&provider.verify("--request-timeout 50 pact.json")).exits(1).says("within 50 ms");
}

#[test]
fn a_rule_for_one_item_does_not_reach_the_others() {
    let rules = json!({"body": {"$[0].id": {"matchers": [{"match": "integer"}]}}});
    let response = json!({"body": [{"id": 1}, {"id": 2}], "matchingRules": rules});
    let project =
        with_pact("3.0.0", json!([{"description": "a", "request": {}, "response": response}]));
    for (second, code) in [(2, 0), (3, 1)] {
        let provider = Provider::start(move |_| Answer::json(json!([{"id": 9}, {"id": second}])));
        project.run(&provider.verify("pact.json")).exits(code);
    }
}

#[test]
fn a_query_is_sent_however_it_is_written() {
    let request = json!({"query": {"a": "x", "b": 2, "c": [3, true], "d": null}});
    for specification in ["2.0.0", "3.0.0"] {
        let provider = Provider::agreeable();
        let interactions = json!([{"description": "a", "request": request, "response": {}}]);
        with_pact(specification, interactions).run(&provider.verify("pact.json")).exits(0);
        assert_eq!(provider.lines(), ["GET /?a=x&b=2&c=3&c=true&d"]);
    }
}

#[test]
fn a_part_that_cannot_be_read_is_never_passed_over() {
    let provider = Provider::agreeable();
    for (place, mut interaction) in [
        ("response.headers", json!({"request": {}, "response": {"headers": [{"ETag": "1"}]}})),
        ("response.status", json!({"request": {}, "response": {"status": 65736}})),
        ("response.status", json!({"request": {}, "response": {"status": "404"}})),
        ("request.query", json!({"request": {"query": ["a=1"]}, "response": {}})),
        ("response", json!({"type": "Synchronous/Messages", "request": {}, "response": [{}]})),
    ] {
        interaction["description"] = json!("a");
        let run = with_pact("3.0.0", json!([interaction])).run(&provider.verify("pact.json"));
        run.exits(1).says("not verified").says(&format!("`{place}` must be"));
    }
    assert!(provider.asked().is_empty());
}

#[test]
fn a_misspelt_key_is_not_verified_but_another_unknown_one_is_allowed() {
    let provider = Provider::agreeable();
    let verify = |part: &str, key: &str| {
        let mut interaction = expects_ok("GET /a");
        interaction[part][key] = json!({"a": "1"});
        with_pact("3.0.0", json!([interaction])).run(&provider.verify("pact.json"))
    };
    for (part, key, meant) in [
        ("response", "bdy", "body"),
        ("response", "Headers", "headers"),
        ("request", "qeury", "query"),
    ] {
        let cause = format!("`{part}.{key}` is unknown; did you mean `{meant}`?");
        verify(part, key).exits(1).says("not verified").says(&cause);
    }
    verify("response", "comment").exits(0);
}

#[test]
fn no_contract_is_left_out_for_its_folder_or_the_case_of_its_provider() {
    let provider =
        Provider::start(|it| Answer::status(if it.line == "GET /a" { 200 } else { 404 }));
    for (file, name) in [("team/profiles/web.json", "shop"), ("other.json", "Shop")] {
        let project = with_pact("3.0.0", json!([expects_ok("GET /a")]));
        let mut other = pact("3.0.0", json!([expects_ok("GET /b")]));
        other["provider"]["name"] = json!(name);
        project.write(file, other).write("team/schemas/a.v1.json", json!({"title": "consumer"}));
        project.run(&provider.verify(".")).exits(1).says("1 passed, 1 failed");
    }
}

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

use serde_json::{Value, json};

use super::sample;
use crate::support::Project;

const CART: &str = "--registry . --surface smart-cart-agent";

#[test]
fn clients_resolve_to_the_samples_profiles() {
    let project = sample();
    for (client, profile, reason) in [
        ("--platform IOS --version v5.3", "smart-cart-agent.ios.v2", "exact"),
        ("--platform ios --version 5.10.1.77", "smart-cart-agent.ios.v2", "nearest_lower"),
        ("--platform web", "smart-cart-agent.web.v3", "latest_web"),
        ("--platform android --version 4.8.0-rc.1", "text-only", "below_minimum"),
        ("--platform tv --version 9", "text-only", "unknown_platform"),
        ("--platform ios", "text-only", "missing_version"),
        ("--platform ios --version latest", "text-only", "malformed_version"),
    ] {
        let found =
            project.run(&format!("profile resolve {CART} {client} -o json")).exits(0).json();
        assert_eq!([&found["profile"], &found["reason"]], [profile, reason], "{client}");
        assert_eq!(found["capabilities"] == json!([]), profile == "text-only");
    }
    let mistyped = project.run("profile resolve --registry . --surface order-halp --platform web");
    mistyped.exits(0).says("text-only").says("did you mean `order-help`?");
}

#[test]
fn the_brokers_bundle_and_a_saved_copy_give_the_same_answer() {
    let bundle = json!({"schemas": {}, "profiles": {"old": {
        "name": "old", "provider": "agent", "surface": "chat", "platform": "ios", "min_version": "5.0.0",
        "capabilities": ["a.v1"], "status": "deprecated", "sunset": "2027-04-01",
    }}})
    .to_string();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let project = Project::new().with_variable("PACT_BROKER_BASE_URL", url);
    project.write("bundle.json", &bundle);
    let broker = thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let request = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
        write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{bundle}", bundle.len())
            .unwrap();
        request
    });
    for source in ["", "--registry bundle.json"] {
        let run = project
            .run(&format!("profile resolve --surface chat --platform ios --version 6 {source}"));
        run.exits(0).says("old (nearest_lower)\n  a.v1").says("sunset on 2027-04-01");
    }
    assert_eq!(broker.join().unwrap()[0], "GET /api/registry HTTP/1.1");
}

#[test]
fn an_essential_event_that_cannot_be_shown_marks_the_conversation() {
    let events = json!([{
        "contract": "action.approve-substitute.v1",
        "data": {"missing": {"name": "Kale"}, "substitute": {"name": "Chard"}},
    }]);
    let command = "history filter --registry . --surface order-help --platform ios --version 6";
    let history = sample().run_with_input(command, &events.to_string()).exits(0).json();
    assert_eq!(
        history["events"][0]["data"]["text"],
        "Kale is sold out. We can bring Chard instead."
    );
    assert_eq!(history["conversationUnsupported"], true);
    assert!(history["message"].as_str().unwrap().contains("Update the app"));
}

#[test]
fn unchanged_events_keep_every_digit() {
    let data = r#"{"z": 123456789012345678901234567890, "a": 1.10, "text": "注文"}"#;
    let input = format!("\u{feff}[{{\"data\": {data}}}]\r\n");
    sample().run_with_input(&format!("history filter {CART}"), &input).exits(0).says(data);
}

#[test]
fn bad_events_are_refused_with_their_place() {
    let project = sample();
    for (input, fault) in [
        ("", "standard input: line 1"),
        (r#"{"evnts": []}"#, r#"expected {"events": [...]}"#),
        ("[{}, 1]", "events[1]: an event must be an object"),
    ] {
        project.run_with_input(&format!("history filter {CART}"), input).exits(2).says(fault);
    }
}

#[test]
fn the_emission_check_reports_and_fails_only_when_strict() {
    let project = sample();
    project.write("schemas/old.v1.json", json!({"x-registry": {"status": "deprecated"}}));
    let product = json!({"id": "1", "name": "Kale", "price": {"amount": 1, "currency": "USD"}});
    let good = json!({"contract": "action.add.v1", "data": {"product": product, "quantity": 1}});
    let invalid = json!({"contract": "action.add.v1", "data": {"product": product, "quantity": 0}});
    project.write("good.json", json!([good, {"eventType": "text"}]));
    project
        .write("bad.json", json!([good, invalid, {"contract": "new.v1"}, {"contract": "old.v1"}]));

    let check = |rest: &str| project.run(&format!("emission check {CART} --platform web {rest}"));
    let report = check("bad.json -o json").exits(0).json();
    let brief = |found: &Value| json!([found["index"], found["problem"]]);
    assert_eq!(
        Value::from_iter(report["findings"].as_array().unwrap().iter().map(brief)),
        json!([[1, "invalid"], [2, "unknown"], [3, "outside_profile"], [3, "deprecated"]])
    );
    check("bad.json --strict").exits(1).says("$.quantity");
    check("good.json --strict").exits(0);
    check("good.json --profile text-only").exits(2);
    project.run("emission check good.json --registry .").exits(2).says("--surface");
    let mistyped = project.run("emission check good.json --registry . --profile order-help.ios");
    mistyped.exits(2).says("did you mean `order-help.ios.v1`?");
}

#[test]
fn control_characters_in_events_reach_a_pipe_whole() {
    let text = "a\u{7f}b\u{9b}c";
    let events = serde_json::json!({"events": [{"eventType": "text", "data": {"text": text}}]});
    let arguments = "history filter --registry . --surface smart-cart-agent --platform web";
    let run = sample().run_with_input(arguments, &events.to_string());
    assert_eq!(run.exits(0).json()["events"][0]["data"]["text"], text);
}

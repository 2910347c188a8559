//! The broker's answers to services.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{edit, sample_for};
use crate::support::{Project, Reply, TestBroker};

const CART: &str = "surface=smart-cart-agent";

/// Publishes the sample, with the profiles of `smart-cart-agent` for iOS enabled.
fn serve(broker: &TestBroker) -> Project {
    let project = sample_for(broker);
    let overrides = "--override smart-cart-agent.ios.v1 --override smart-cart-agent.ios.v2";
    project.run(&format!("publish {overrides} --reason shipped")).exits(0);
    project
}

fn swap() -> Value {
    let recipe = json!({"id": "r-1", "title": "Chili"});
    let data = json!({"from": recipe, "to": recipe, "reason": "dietary"});
    json!({"eventType": "action", "contract": "action.swap-recipe.v2", "data": data})
}

#[test]
fn a_client_is_known_by_its_query_or_by_headers_with_chosen_names() {
    let broker = TestBroker::start_with(&["--version-header", "App-Build"]);
    serve(&broker);
    for (client, profile, reason) in [
        ("platform=iOS&version=5.3", "smart-cart-agent.ios.v2", "exact"),
        ("platform=ios&version=5.2.1%20(1234)", "smart-cart-agent.ios.v1", "nearest_lower"),
        ("platform=ios&version=1", "text-only", "below_minimum"),
        ("platform=ios&version=%FF", "text-only", "malformed_version"),
        ("platform=android&version=9", "text-only", "unknown_platform"),
    ] {
        let found = broker.get(&format!("/api/resolve?{CART}&{client}")).is(200);
        assert_eq!([&found["profile"], &found["reason"]], [profile, reason], "{client}");
    }
    let request = broker.request("GET", &format!("/api/resolve?{CART}"));
    let request = request.header("x-client-platform", "ios").header("app-build", "v5.10");
    assert_eq!(Reply::from(request).is(200)["profile"], "smart-cart-agent.ios.v2");
    broker.get("/api/resolve?platform=ios").is(400);
}

#[test]
fn every_replica_answers_from_a_publication_once_it_is_acknowledged() {
    let broker = TestBroker::start();
    let (replica, project) = (broker.replica(), serve(&broker));
    let resolve = || replica.get(&format!("/api/resolve?{CART}&platform=ios&version=5.0"));
    let bundle = |tag: &str| {
        Reply::from(replica.request("GET", "/api/registry").header("if-none-match", tag))
    };
    let tag = bundle("").headers["etag"].to_str().unwrap().to_owned();
    project.run("publish").exits(0);
    assert_eq!(bundle(&tag).status, 304);
    assert!(!resolve().headers.contains_key("sunset"));

    let deprecated = r#""deprecated", "deprecated_at": "2025-01-01""#;
    edit(&project, "profiles/smart-cart-agent.ios.v1.json", r#""active""#, deprecated);
    project.run("publish").exits(0);
    let headers = resolve().headers;
    assert_eq!(headers["deprecation"], "@1735689600");
    assert_eq!(headers["sunset"], "Tue, 01 Apr 2025 00:00:00 GMT");
    assert_eq!(bundle(&tag).status, 200);
}

#[test]
fn only_the_verifiers_header_reaches_a_pending_profile() {
    let broker = TestBroker::start();
    serve(&broker);
    let name = "smart-cart-agent.android.v1";
    let identities = broker.get("/api/registry/identities").is(200);
    let header = identities["candidates"][name]["value"].as_str().unwrap();
    let (known, token) = header.rsplit_once(':').unwrap();
    assert!(!broker.get("/api/registry").text.contains(token));
    for (sent, profile) in [(header, name), (known, "text-only"), (name, "text-only")] {
        let request = broker.request("GET", &format!("/api/resolve?{CART}&platform=android"));
        let found = Reply::from(request.header("x-contract-candidate", sent)).is(200);
        assert_eq!(found["profile"], profile);
    }
    broker.project().run(&format!("can-i-retire {name}")).exits(0);
}

#[test]
fn history_is_filtered_and_emissions_are_checked_and_both_are_counted() {
    let broker = TestBroker::start();
    let project = serve(&broker);
    project.run("can-i-retire smart-cart-agent.ios.v1").exits(0);
    let (old, events) = (format!("{CART}&platform=ios&version=5.1"), json!({"events": [swap()]}));
    let history = broker.post(&format!("/api/history/filter?{old}"), events.clone()).is(200);
    assert_eq!(history["events"][0]["contract"], "action.swap-recipe.v1");
    let report = broker.post(&format!("/api/emission/check?{old}"), events.clone()).is(200);
    assert_eq!(report["findings"][0]["problem"], "outside_profile");
    for (profile, status) in [("ios.v1", 422), ("ios.v2", 200), ("ios.v9", 400)] {
        let path = format!("/api/emission/check?profile=smart-cart-agent.{profile}&strict=true");
        broker.post(&path, events.clone()).is(status);
    }
    broker.post(&format!("/api/history/filter?{old}"), json!({"events": [1]})).is(400);

    let counts = broker.get("/api/registry/traffic?profile=smart-cart-agent.ios.v1").is(200);
    let lacking = counts.as_array().unwrap().iter().find(|it| {
        it["app_version"] == "5.1" && it["unsupported_contract"] == "action.swap-recipe.v2"
    });
    assert_eq!(lacking.unwrap()["count"], 2);
    project.run("can-i-retire smart-cart-agent.ios.v1").exits(1).says("given it 2 times");
}

#[test]
fn an_outcome_that_is_not_exact_is_logged() {
    let folder = TempDir::new().unwrap();
    let mut command = TestBroker::command();
    command.args(["--port", "0", "--database", &TestBroker::new_database(&folder)]);
    let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let ready = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let url = ready.split_whitespace().last().unwrap();
    let http = reqwest::blocking::Client::builder().tls_certs_only([]).no_proxy().build().unwrap();
    for path in ["resolve?surface=chat&platform=TV&version=7", "registry/traffic"] {
        http.get(format!("{url}/api/{path}")).send().unwrap();
    }
    process.kill().unwrap();
    let log = process.wait_with_output().unwrap().stderr;
    let mut lines = log.lines().map(|line| line.unwrap().parse::<Value>().unwrap());
    let event = lines.find(|line| line["event"] == "resolution").unwrap();
    let keys = ["surface", "platform", "app_version", "resolved_profile", "unsupported_contract"];
    assert_eq!(keys.map(|key| &event[key]), ["chat", "tv", "7", "text-only", ""]);
}

#[test]
fn schemas_are_compared_by_name_by_revision_or_as_they_are() {
    let broker = TestBroker::start();
    let project = serve(&broker);
    let first = broker.get("/api/registry/entries/action.add.v1").is(200);
    let first = format!("action.add.v1@{:.12}", first["revisions"][0]["digest"].as_str().unwrap());
    edit(&project, "schemas/action.add.v1.json", r#""minimum": 1"#, r#""minimum": 2"#);
    project.run("publish").exits(0).says("action.add.v1: new revision");
    for (body, verdict) in [
        (json!({"old": first, "new": "action.add.v1"}), "compatible"),
        (json!({"old": first, "new": "action.add.v1", "direction": "request"}), "breaking"),
        (json!({"old": "common.money.v1", "new": {"$ref": "common.money.v1"}}), "compatible"),
        (json!({"old": {"type": "integer"}, "new": {"type": "number"}}), "breaking"),
    ] {
        assert_eq!(broker.post("/api/schemas/diff", body).is(200)["verdict"], verdict);
    }
    project.run(&format!("schema diff action.add.v1 {first}")).exits(1).says("witness");
    project.run(&format!("schema diff {first} schemas/action.add.v1.json")).exits(0);
    broker.post("/api/schemas/diff", json!({"old": "action.ad.v1", "new": {}})).is(400);
}

#[test]
fn the_api_takes_no_schema_with_a_number_that_would_be_rounded() {
    let broker = TestBroker::start();
    for (target, body, place) in [
        ("/api/schemas/diff", r#"{"old": {"const": 1e20}, "new": {"const": N}}"#, "new.const"),
        ("/api/publications", r#"{"schemas": {"id.v1": {"enum": [N]}}}"#, "schemas.id.v1.enum[0]"),
    ] {
        let body = body.replace('N', "100000000000000000001");
        let refusal = broker.request("POST", target).body(body).send().unwrap();
        assert_eq!(refusal.status(), 400);
        assert_eq!(refusal.json::<serde_json::Value>().unwrap()["faults"][0]["place"], place);
    }
}

//! What the gate makes of documents.

use std::{thread::sleep, time::Duration};

use base64::prelude::*;
use serde_json::{Value, json};

use super::document;
use crate::support::TestBroker;

/// `web 1` is in production, and asks `carts` for `/a`.
fn with_live_consumer() -> TestBroker {
    let broker = TestBroker::start();
    broker.publishes("web 1", "carts", "/a").deploys("web 1", "production");
    broker
}

fn latest_result(broker: &TestBroker) -> Value {
    let pact = broker.get(&TestBroker::pact_path("web 1", "carts")).ok();
    broker.get(pact["_links"]["pb:latest-verification-results"]["href"].as_str().unwrap()).ok()
}

#[test]
fn only_a_tested_document_that_fits_gives_yes() {
    let broker = with_live_consumer();
    let cases = [
        ("/a", Some(true), Some(true)),
        ("/a", Some(false), Some(false)),
        ("/a", None, None),
        ("/b", Some(true), Some(false)),
        ("/b", None, Some(false)),
    ];
    for (number, (path, tests, verdict)) in cases.into_iter().enumerate() {
        broker.documents(&number.to_string(), document(&[path]), tests).ok();
        assert_eq!(
            broker.can_deploy(&format!("carts {number}"), "production"),
            verdict,
            "{number}"
        );
    }
    let result = latest_result(&broker);
    assert_eq!(result["method"], "static");
    assert_eq!(result["testResults"][0]["mismatches"][0]["identifier"], "request.path");
    assert!(result["note"].as_str().unwrap().contains("has not reported its own tests"));
}

#[test]
fn the_latest_report_of_its_tests_counts_even_for_old_contracts() {
    let broker = with_live_consumer();
    let paths = Vec::from_iter((2..15).map(|number| format!("/{number}")));
    let all = document(&Vec::from_iter(paths.iter().map(String::as_str)));
    broker.documents("1", &all, None).ok();
    broker.deploys("carts 1", "test");
    for path in &paths {
        broker.publishes(&format!("web {}", &path[1..]), "carts", path);
    }
    assert_eq!(broker.can_deploy("web 2", "test"), None);
    for (tests, verdict) in [(Some(true), true), (None, true), (Some(false), false)] {
        broker.documents("1", &all, tests).ok();
        assert_eq!(broker.can_deploy("web 2", "test"), Some(verdict));
    }
}

#[test]
fn a_live_failure_outranks_a_document_even_once_deleted() {
    let broker = with_live_consumer();
    broker.passes("carts 1", "web 1");
    let failure = broker.reports("carts 1", "web 1", json!({"success": false}));
    broker.documents("1", document(&["/a"]), Some(true)).ok();
    assert_eq!(broker.can_deploy("carts 1", "production"), Some(false));
    assert_eq!(latest_result(&broker)["success"], false);
    broker.delete(failure["_links"]["self"]["href"].as_str().unwrap()).ok();
    assert_eq!(broker.can_deploy("carts 1", "production"), None);

    broker.documents("2", document(&["/a"]), Some(true)).ok();
    let failure = broker.reports("carts 2", "web 1", json!({"success": false}));
    assert_eq!(broker.can_deploy("carts 2", "production"), Some(false));
    broker.delete(failure["_links"]["self"]["href"].as_str().unwrap()).ok();
    assert_eq!(broker.can_deploy("carts 2", "production"), None);
    broker.documents("2", document(&["/a"]), Some(true)).ok();
    assert_eq!(broker.can_deploy("carts 2", "production"), None);
}

#[test]
fn later_contracts_are_compared_before_the_reply() {
    let broker = TestBroker::start();
    broker.documents("1", document(&["/a"]), Some(true)).ok();
    broker.deploys("carts 1", "production");
    assert_eq!(
        broker.publishes("web 1", "carts", "/a").can_deploy("web 1", "production"),
        Some(true)
    );
    assert_eq!(
        broker.publishes("web 2", "carts", "/b").can_deploy("web 2", "production"),
        Some(false)
    );
}

#[test]
fn old_versions_are_compared_when_they_come_back() {
    let broker = TestBroker::start();
    for number in 1..=12 {
        broker.publishes(&format!("web {number}"), "carts", &format!("/{number}"));
    }
    for number in 1..=12 {
        broker.documents(&number.to_string(), document(&["/1", "/13"]), Some(true)).ok();
    }
    broker.deploys("web 2", "production");
    assert_eq!(broker.can_deploy("carts 2", "production"), Some(false));
    broker.deploys("web 1", "test");
    eventually(|| broker.can_deploy("carts 12", "test") == Some(true));
    broker.publishes("web 13", "carts", "/13").deploys("carts 1", "production");
    eventually(|| broker.can_deploy("web 13", "production") == Some(true));
}

#[test]
fn the_search_for_a_deployable_version_compares_those_that_it_passes_over() {
    let broker = TestBroker::start();
    for number in 1..=12 {
        broker.publishes(&format!("web {number}"), "carts", &format!("/{number}"));
    }
    broker.documents("1", document(&["/1"]), Some(true)).ok();
    broker.deploys("carts 1", "test");
    let newest = broker.get("/api/newest-deployable?application=web&environment=test").ok();
    assert_eq!(newest["version"], "1");
}

#[test]
fn a_large_document_meets_later_contracts_in_the_background() {
    let (broker, mut large) = (with_live_consumer(), document(&["/a", "/b"]));
    large["info"]["description"] = "long ".repeat(100_000).into();
    broker.documents("1", large, Some(true)).ok();
    assert_eq!(broker.can_deploy("carts 1", "production"), Some(true));
    broker.deploys("carts 1", "production").publishes("web 2", "carts", "/b");
    eventually(|| broker.can_deploy("web 2", "production") == Some(true));
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    assert!((0..1000).any(|_| holds() || {
        sleep(Duration::from_millis(10));
        false
    }));
}

#[test]
fn a_contract_that_needs_a_run_stays_unknown() {
    let broker = TestBroker::start();
    let messages = json!({
        "consumer": {"name": "web"},
        "provider": {"name": "carts"},
        "messages": [{"description": "a cart was paid", "contents": {"id": 1}}],
    });
    broker.publishes_on("main", "web 1", &[messages]).deploys("web 1", "production");
    broker.documents("1", document(&["/a"]), Some(true)).ok();
    assert_eq!(broker.can_deploy("carts 1", "production"), None);
    assert!(latest_result(&broker)["note"].as_str().unwrap().contains("a cart was paid"));
}

#[test]
fn a_versions_document_never_changes_but_for_its_layout() {
    let broker = TestBroker::start();
    let first = broker.documents("1", document(&["/a"]), None).ok();
    let saved = format!("\u{feff}{:#}", document(&["/a"])).replace('\n', "\r\n");
    assert_eq!(broker.documents("1", saved, None).ok()["digest"], first["digest"]);
    broker.documents("1", document(&["/b"]), Some(true)).is(409);
    let stored = broker.get("/api/providers/carts/versions/1/openapi").ok();
    assert_eq!(stored["document"], document(&["/a"]).to_string());
    assert_eq!(stored["tests"], Value::Null);

    broker.documents("2", "openapi: 4", Some(true)).is(400);
    broker.get("/pacticipants/carts/versions/2").is(404);
    broker.delete("/pacticipants/carts/versions/1").ok();
    broker.documents("1", document(&["/b"]), None).ok();
    broker.delete("/pacticipants/carts").ok();
}

#[test]
fn pactflows_requests_are_understood() {
    let broker = with_live_consumer();
    let publish = |number: &str, specification: &str, tests: Value| {
        let contract = json!({
            "content": BASE64_STANDARD.encode(document(&["/a"]).to_string()),
            "specification": specification,
            "selfVerificationResults": tests,
        });
        let body =
            json!({"pacticipantVersionNumber": number, "branch": null, "contract": contract});
        broker.post("/provider-contracts/provider/carts/publish", body)
    };
    publish("1", "oas", json!({"success": true, "content": "b2s="})).ok();
    publish("2", "oas", json!({"verifier": "dredd"})).ok();
    publish("3", "asyncapi", json!({"success": true})).is(400);
    assert_eq!(broker.can_deploy("carts 1", "production"), Some(true));
    assert_eq!(broker.can_deploy("carts 2", "production"), None);
    assert_eq!(broker.get("/api/providers/carts/versions/1/openapi").ok()["tests"]["output"], "ok");
}

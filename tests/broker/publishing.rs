use std::thread;

use base64::prelude::*;
use serde_json::{Value, json};

use super::{each, href};
use crate::support::{Reply, TestBroker, pact};

const WEB_1: &str = "/pacts/provider/api/consumer/web/version/1";

/// Publishes `web 1`, given each provider and its pact's text.
fn publish(broker: &TestBroker, on_conflict: &str, pacts: &[(&str, String)]) -> Reply {
    let contracts = pacts.iter().map(|(provider, text)| {
        json!({"providerName": provider, "content": BASE64_STANDARD.encode(text), "onConflict": on_conflict})
    });
    let contracts = Vec::from_iter(contracts);
    let body =
        json!({"pacticipantName": "web", "pacticipantVersionNumber": "1", "contracts": contracts});
    broker.post("/contracts/publish", body)
}

fn with<'a>(provider: &'a str, paths: &[&str]) -> (&'a str, String) {
    (provider, pact("web", provider, paths).to_string())
}

fn answering(body: &str) -> (&'static str, String) {
    (
        "api",
        with("api", &["/a"])
            .1
            .replace(r#""status":200"#, &format!(r#""status":200,"body":{body}"#)),
    )
}

fn paths(broker: &TestBroker) -> Vec<String> {
    let mut paths = each(&broker.get(WEB_1).ok()["interactions"], "/request/path");
    paths.sort();
    paths
}

#[test]
fn a_refused_publication_leaves_nothing_behind() {
    let broker = TestBroker::start();
    publish(&broker, "", &[with("auth", &["/a"]), ("api", "{".into())]).is(400);
    broker.get("/pacticipants/web").is(404);
    publish(&broker, "", &[with("api", &["/a"])]).ok();
    publish(&broker, "", &[with("auth", &["/a"]), with("api", &["/b"])]).is(409);
    broker.get("/pacticipants/auth").is(404);
    assert_eq!(paths(&broker), ["/a"]);
}

#[test]
fn the_same_content_in_another_order_or_encoding_is_no_change() {
    let broker = TestBroker::start();
    publish(&broker, "", &[with("api", &["/a", "/b"])]).ok();
    let before = broker.get(WEB_1).text;
    let saved = format!("\u{feff}{:#}", pact("web", "api", &["/b", "/a"])).replace('\n', "\r\n");
    publish(&broker, "overwrite", &[("api", saved.clone())]).ok();
    Reply::from(broker.request("PUT", WEB_1).body(saved)).is(200);
    Reply::from(broker.request("PUT", WEB_1).body(before.clone())).is(200);
    assert_eq!(broker.get(WEB_1).text, before);
}

#[test]
fn other_content_is_refused_with_its_paths_even_past_a_double_s_precision() {
    let broker = TestBroker::start();
    let id = |last: u8| format!(r#"{{"id":12345678901234567890123{last},"price":1.10}}"#);
    publish(&broker, "", &[answering(&id(1))]).ok();
    let refusal = publish(&broker, "overwrite", &[answering(&id(2))]).is(409);
    assert!(refusal["error"].as_str().unwrap().contains("response.body.id"), "{refusal}");
    assert!(broker.get(WEB_1).text.contains(&id(1)));
}

#[test]
fn shards_that_publish_at_once_through_two_replicas_all_arrive() {
    let first = TestBroker::start();
    let brokers = [&first, &first.replica()];
    let shards = Vec::from_iter((0..8).map(|shard| format!("/{shard}")));
    thread::scope(|scope| {
        for (path, broker) in shards.iter().zip(brokers.into_iter().cycle()) {
            scope.spawn(move || publish(broker, "merge", &[with("api", &[path])]).ok());
        }
    });
    assert_eq!(paths(&first), shards);
}

#[test]
fn a_merge_neither_replaces_an_interaction_nor_grows_a_live_version() {
    let broker = TestBroker::start();
    publish(&broker, "merge", &[answering("1")]).ok();
    publish(&broker, "merge", &[answering("2")]).is(409);
    broker.send("PATCH", WEB_1, pact("web", "api", &["/b"])).is(200);
    broker.releases("web 1", "test");
    publish(&broker, "merge", &[with("api", &["/c"])]).is(409);
    broker.send("PATCH", WEB_1, pact("web", "api", &["/c"])).is(409);
    publish(&broker, "merge", &[with("api", &["/b"])]).ok();
    assert_eq!(paths(&broker), ["/a", "/b"]);
}

#[test]
fn content_that_a_merge_replaced_leaves_the_matrix_with_its_results() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "api", "/a").passes("api 1", "web 1").deploys("api 1", "test");
    publish(&broker, "merge", &[with("api", &["/b"])]).ok();
    let rows =
        broker.get("/matrix?q[][pacticipant]=web&q[][pacticipant]=api").ok()["matrix"].take();
    assert_eq!(rows.as_array().unwrap().len(), 1);
    assert_eq!(rows[0]["verificationResult"], Value::Null);
    assert_eq!(broker.can_deploy("web 1", "test"), None);
}

#[test]
fn what_was_acknowledged_survives_a_kill() {
    let mut broker = TestBroker::start();
    for round in 1..=3 {
        let [web, api] = ["web", "api"].map(|name| format!("{name} {round}"));
        broker
            .publishes(&web, "api", &format!("/{round}"))
            .passes(&api, &web)
            .deploys(&api, "test");
        broker.crash_and_restart();
        assert_eq!(broker.can_deploy(&web, "test"), Some(true));
    }
    broker.get(href(&broker.get(WEB_1).ok(), "pb:latest-verification-results")).ok();
}

use std::{fs, thread};

use base64::prelude::*;
use serde_json::json;

use super::{KEY, Listener, broker, webhook};
use crate::support::TestBroker;

#[test]
fn by_default_no_private_address_is_called() {
    let (broker, listener) = (TestBroker::start(), Listener::start());
    let hook = |url: String| json!({"request": {"url": url}});
    let secure = listener.url.replace("http:", "https:");
    for url in [listener.url.clone(), secure.clone()] {
        let refusal = broker.post("/webhooks", hook(url)).is(400);
        assert!(refusal["errors"]["request.url"].to_string().contains("--webhook-allow-host"));
    }
    // A name is judged by the address that it has when it is called.
    broker.creates_webhook(hook(secure.replace("127.0.0.1", "localhost")));
    broker.publishes("web 1", "api", "/a");
    let log = broker.delivery_when("retrying")["log"].to_string();
    assert!(log.contains("localhost has no public address"), "{log}");
    assert!(listener.was_not_called());
}

#[test]
fn a_redirect_is_not_followed() {
    let (broker, listener, elsewhere) = (broker(), Listener::start(), Listener::start());
    broker.creates_webhook(webhook(&listener, &["contract_published"]));
    broker.publishes("web 1", "api", "/a");
    for status in [301, 302, 307] {
        listener.holds().answer(status, &[&format!("location: {}", elsewhere.url)], "");
    }
    assert!(
        broker.delivery_when("failed")["log"].to_string().contains("redirects are not followed")
    );
    assert!(elsewhere.was_not_called());
}

#[test]
fn credentials_reach_their_host_and_show_nowhere() {
    let (broker, listener) = (broker(), Listener::start());
    broker.stores_secret("ci", "hush/\"named\"");
    let hook = json!({"request": {
        "url": format!("{}/${{secret.ci}}?token=hush-query", listener.url),
        "headers": {"X-Api-Key": "hush-header"},
        "body": {"note": "${user.ci}", "nested": {"token": "hush-body"}},
        "username": "builder",
        "password": "hush-password",
    }});
    let path = broker.creates_webhook(hook);
    // What was shown can be sent back without losing what it hides.
    broker.put(&path, broker.get(&path).ok()).is(200);
    let basic = BASE64_STANDARD.encode("builder:hush-password");
    let echo = || {
        let request = listener.holds();
        assert_eq!(request.target, "/hush/%22named%22?token=hush-query");
        assert_eq!(request.headers["x-api-key"], "hush-header");
        assert_eq!(request.headers["authorization"], format!("Basic {basic}"));
        assert_eq!(
            request.json(),
            json!({"note": "hush/\"named\"", "nested": {"token": "hush-body"}})
        );
        let all = format!("{} {:?} {}", request.target, request.headers, request.body);
        request.answer(200, &["x-echo: hush-header"], &all);
    };
    broker.publishes("web 1", "api", "/a");
    echo();
    let log = broker.delivery_when("delivered").to_string();
    let tried = thread::scope(|scope| {
        let trying = scope.spawn(|| broker.post(&format!("{path}/execute"), json!({})).text);
        echo();
        trying.join().unwrap()
    });
    let files = ["", "-wal"].map(|end| fs::read(format!("{}{end}", broker.database)));
    let stored = files.into_iter().flatten().map(|bytes| String::from_utf8_lossy(&bytes).into());
    let shown = [log, tried, broker.get(&path).text, broker.get("/api/secrets").text];
    for text in shown.into_iter().chain(stored) {
        assert!(!text.contains("hush") && !text.contains(&basic), "{text:.3000}");
    }
}

#[test]
fn a_credential_cannot_be_pointed_at_another_host() {
    let (broker, own, other) = (broker(), Listener::start(), Listener::start());
    let bind = |listener: &Listener| {
        let hosts = [listener.url.trim_start_matches("http://")];
        broker.put("/api/secrets/ci", json!({"value": "hush", "hosts": hosts})).ok();
    };
    bind(&own);
    let named = |to: &Listener| json!({"request": {"url": to.url, "body": "${secret.ci}"}});
    assert!(broker.post("/webhooks", named(&other)).text.contains("is not sent to"));
    let path = broker.creates_webhook(named(&own));
    broker.delete("/api/secrets/ci").is(409);
    bind(&other);
    assert_eq!(broker.post(&format!("{path}/execute"), json!({})).ok()["success"], false);

    let typed = json!({"request": {"url": own.url, "username": "a", "password": "hush"}});
    let path = broker.creates_webhook(typed);
    let mut moved = broker.get(&path).ok();
    moved["request"]["url"] = other.url.clone().into();
    assert!(broker.put(&path, moved.clone()).text.contains("give it again"));
    moved["request"]["password"].take();
    assert!(broker.put(&path, moved).is(200)["request"]["password"].is_null());
    assert!(own.was_not_called() && other.was_not_called());
}

#[test]
fn a_replica_with_another_key_says_so() {
    let (broker, listener) = (broker(), Listener::start());
    broker.stores_secret("ci", "hush");
    let path =
        broker.creates_webhook(json!({"signingSecret": "ci", "request": {"url": listener.url}}));
    let tried = TestBroker::open(&broker.database).post(&format!("{path}/execute"), json!({})).ok();
    assert!(
        tried["error"]["message"].to_string().contains("CONTRACT_BROKER_SECRET_KEY"),
        "{tried}"
    );
    assert!(!tried.to_string().contains(KEY));
}

#[test]
fn without_a_key_sqlite_makes_one_and_postgres_asks_for_one() {
    let broker = TestBroker::start();
    let saved = broker.put("/api/secrets/ci", json!({"value": "hush", "hosts": ["ci.example"]}));
    if broker.database.starts_with("postgres") {
        assert!(saved.is(400).to_string().contains("CONTRACT_BROKER_SECRET_KEY"));
    } else {
        saved.ok();
        assert_eq!(
            fs::read_to_string(format!("{}.key", broker.database)).unwrap().trim().len(),
            64
        );
    }
}

#[test]
fn a_signature_outlives_an_update_that_does_not_mention_it() {
    let (broker, listener) = (broker(), Listener::start());
    broker.stores_secret("signing", "a key");
    let mut hook = webhook(&listener, &["contract_published"]);
    hook["signingSecret"] = "signing".into();
    let path = broker.creates_webhook(hook);
    broker.put(&path, webhook(&listener, &["contract_published"])).is(200);
    broker.publishes("web 1", "api", "/a");
    let headers = listener.answers(200).headers;
    let signature = headers["webhook-signature"].strip_prefix("v1,").unwrap();
    assert_eq!(BASE64_STANDARD.decode(signature).unwrap().len(), 32);
    assert!(headers["webhook-timestamp"].parse::<u64>().is_ok());
}

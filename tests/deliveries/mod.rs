//! Webhooks and commit statuses, against listeners on the loopback interface.

mod code_hosts;
mod commands;
mod events;
mod listener;
mod queue;
mod safety;
mod statuses;
mod webhooks;

use std::time::Instant;

use serde_json::{Value, json};

use self::listener::{Listener, PATIENCE};
use crate::support::TestBroker;

const KEY: &str = "a-key-for-tests-of-32-characters";

/// A broker that may call the listeners, and retries twice without waiting.
fn broker_with(arguments: &[&str]) -> TestBroker {
    let usual = ["--webhook-allow-host", "127.0.0.1", "--secret-key", KEY];
    TestBroker::start_with(&[&usual, &["--webhook-retry-schedule", "0,0"][..], arguments].concat())
}

fn broker() -> TestBroker {
    broker_with(&[])
}

/// A webhook whose body names the event and the two versions.
fn webhook(listener: &Listener, events: &[&str]) -> Value {
    let body = "${pactbroker.eventName} ${pactbroker.consumerName} \
        ${pactbroker.consumerVersionNumber} ${pactbroker.providerVersionNumber}";
    json!({
        "events": Vec::from_iter(events.iter().map(|name| json!({"name": name}))),
        "request": {"method": "POST", "url": listener.url, "body": body},
    })
}

impl TestBroker {
    /// Gives the webhook's path.
    fn creates_webhook(&self, webhook: Value) -> String {
        format!("/webhooks/{}", self.post("/webhooks", webhook).is(201)["uuid"].as_str().unwrap())
    }

    fn stores_secret(&self, name: &str, value: &str) {
        let secret = json!({"value": value, "hosts": ["127.0.0.1"]});
        self.put(&format!("/api/secrets/{name}"), secret).ok();
    }

    /// Each delivery's event and subject, oldest first. They are queued before a change is answered.
    fn deliveries(&self) -> Vec<String> {
        let all = self.get("/api/deliveries?limit=1000").ok();
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let all = all.as_array().unwrap().iter().rev();
        all.map(|it| format!("{}: {}", text(&it["event"]), text(&it["subject"]))).collect()
    }

    /// Asks until the broker has recorded what a listener has already answered.
    #[track_caller]
    fn gets_when(&self, path: &str, is_ready: impl Fn(&Value) -> bool) -> Value {
        let start = Instant::now();
        loop {
            let answer = self.get(path).ok();
            if is_ready(&answer) {
                return answer;
            }
            assert!(start.elapsed() < PATIENCE, "{answer:#}");
        }
    }

    /// The newest delivery, with its log, once it is in this state.
    fn delivery_when(&self, state: &str) -> Value {
        let all = self.gets_when("/api/deliveries", |all| all[0]["state"] == state);
        self.get(&format!("/api/deliveries/{}", all[0]["uuid"].as_str().unwrap())).ok()
    }
}

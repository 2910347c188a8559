//! The Pact Broker protocol, over HTTP.

mod bad_input;
pub mod crawl;
mod deletes;
mod links;
mod names;
mod publishing;
mod reading;
mod selection;

use serde_json::{Value, json};

use crate::support::TestBroker;

/// The texts at a pointer in each item of a list.
fn each(list: &Value, pointer: &str) -> Vec<String> {
    let text = |item: &Value| item.pointer(pointer).and_then(Value::as_str).unwrap().to_owned();
    list.as_array().unwrap().iter().map(text).collect()
}

fn href<'a>(resource: &'a Value, relation: &str) -> &'a str {
    resource["_links"][relation]["href"].as_str().unwrap()
}

/// A broker that holds one of everything, and two of most.
pub fn filled(broker: TestBroker) -> TestBroker {
    for (version, branch) in [("web 1", "main"), ("web 2", "feature"), ("ios 1", "main")] {
        let consumer = &version[..3];
        let pacts = ["api", "auth"].map(|to| crate::support::pact(consumer, to, &[version]));
        broker.publishes_on(branch, version, &pacts);
    }
    broker.builds_on("main", "api 1").passes("api 1", "web 1").fails("api 1", "web 2");
    broker.passes("api 2", "ios 1").passes("auth 1", "web 1");
    broker.deploys("web 1", "test").deploys("api 1", "production").releases("ios 1", "production");
    for path in ["web/versions/2/tags/beta", "ios/versions/1/tags/beta", "web/labels/shop"] {
        broker.put(&format!("/pacticipants/{path}"), json!({})).ok();
    }
    broker
}

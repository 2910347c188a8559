use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::registry::{Client, Files, Resolver, testing::Required};

const CONTRACTS: [&str; 4] = ["a.v1", "a.v2", "a.v3", "b.v1"];

/// `a.vN` requires the key `kN`, and downgrades to the version before it.
fn filter(capabilities: &[&str], events: &Value) -> Value {
    let version = |n: u32| {
        let (key, older) = (format!("k{n}"), n - 1);
        let downgrade = json!({
            "to": format!("a.v{older}"),
            "steps": [{"op": "move", "from": format!("/{key}"), "path": format!("/k{older}")}],
            "examples": [{"before": {&key: 0}}],
        });
        json!({"required": [key], "x-registry": {"downgrades": [downgrade]}})
    };
    let essential =
        json!({"essential": true, "fallback_text": "Got {/k1}.", "unsupported_message": "Update."});
    let files = Files::default()
        .schema("a.v1", json!({"required": ["k1"]}))
        .schema("a.v2", version(2))
        .schema("a.v3", version(3))
        .schema("b.v1", json!({"x-registry": essential}))
        .profile("ios", json!({"capabilities": capabilities}));
    let registry = files.load::<Required>().unwrap();
    let resolver = Resolver::new(&registry);
    let client =
        resolver.resolve(&Client { surface: "chat", platform: "ios", version: "5", candidate: "" });
    let events = Event::parse_list(&events.to_string()).unwrap();
    json!(Catalog::<Required>::new(&registry).filter_history(&client, events))
}

#[test]
fn an_event_goes_down_the_chain_only_as_far_as_it_must() {
    let events = json!([{"id": 7, "contract": "a.v3", "data": {"k3": 1}}]);
    assert_eq!(
        filter(&["a.v1", "a.v2"], &events)["events"],
        json!([{"id": 7, "contract": "a.v2", "data": {"k2": 1}}])
    );
    assert_eq!(
        filter(&["a.v1"], &events)["events"],
        json!([{"id": 7, "contract": "a.v1", "data": {"k1": 1}}])
    );
}

#[test]
fn an_invalid_result_is_never_sent() {
    let history = filter(&["a.v1"], &json!([{"contract": "a.v2", "data": {}}]));
    assert_eq!(history["events"], json!([]));
    assert_eq!(
        history["changes"][0]["reason"],
        "`ios` lacks `a.v2`, and once downgraded, it is not a valid `a.v1`: no k1"
    );
    assert_eq!(history["conversationUnsupported"], false);
}

#[test]
fn text_outlives_the_rest_of_an_event() {
    let events = json!([
        {"id": 1, "contract": "b.v1", "data": {"k1": 2, "text": "Look."}},
        {"contract": "b.v1", "data": {}},
        {"contract": "gone.v1", "text": "Hello."},
    ]);
    let history = filter(&[], &events);
    let expected = json!([
        {"id": 1, "eventType": "text", "data": {"text": "Look.\n\nGot 2."}},
        {"text": "Hello.", "eventType": "text", "data": {"text": "Hello."}},
    ]);
    assert_eq!(history["events"], expected);
    assert_eq!(history["message"], "Update.");
}

#[test]
fn an_event_marked_essential_matters_only_if_it_is_dropped() {
    let events = json!([{"contract": "a.v2", "essential": true, "data": {"k2": 1}}]);
    assert_eq!(filter(&["a.v1"], &events)["conversationUnsupported"], false);
    assert_eq!(filter(&[], &events)["conversationUnsupported"], true);
}

fn histories() -> impl Strategy<Value = Value> {
    let odd = [json!(null), json!("A.v1"), json!("c.v1"), json!(["a.v1"]), json!(1)];
    let contract = prop::sample::select([&CONTRACTS.map(Value::from)[..], &odd].concat());
    let keys = prop::sample::subsequence(&["k1", "k2", "k3", "text"], 0..=4);
    prop::collection::vec((contract, keys), 0..12).prop_map(|events| {
        let event = |(id, (contract, keys)): (usize, (Value, Vec<&str>))| {
            json!({"id": id, "contract": contract, "data": Value::from_iter(keys.iter().map(|key| (*key, "x")))})
        };
        events.into_iter().enumerate().map(event).collect()
    })
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn filtered_history_is_in_order_within_the_profile_and_stays_as_it_is(
        capabilities in prop::sample::subsequence(&CONTRACTS, 0..=4),
        stored in histories(),
    ) {
        let is_safe = |event: &Value| {
            event["contract"].is_null() || capabilities.iter().any(|name| event["contract"] == *name)
        };
        let once = filter(&capabilities, &stored);
        let (stored, events) = (stored.as_array().unwrap(), once["events"].as_array().unwrap());
        prop_assert!(events.iter().all(is_safe));
        prop_assert!(events.is_sorted_by_key(|event| event["id"].as_u64()));
        prop_assert!(stored.iter().all(|event| is_safe(event) == events.contains(event)));
        let twice = filter(&capabilities, &once["events"]);
        prop_assert_eq!(&twice["events"], &once["events"]);
        prop_assert_eq!(&twice["changes"], &json!([]));
    }
}

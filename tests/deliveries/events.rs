use serde_json::json;

use super::{Listener, broker, webhook};
use crate::support::pact;

const REQUIRING: &str = "contract_requiring_verification_published";

#[test]
fn each_provider_version_that_matters_is_asked_to_verify() {
    let (broker, listener) = (broker(), Listener::start());
    broker.publishes("web 1", "api", "/a").builds_on("main", "api 0");
    broker.deploys("api 1", "test").passes("api 1", "web 1").releases("api 2", "production");
    broker.builds_on("main", "api 3").deploys("api 3", "production").builds_on("idea", "api 3");
    let mut hook = webhook(&listener, &[REQUIRING]);
    hook["request"]["body"] = json!([
        "${pactbroker.providerVersionNumber}",
        "${pactbroker.providerVersionBranch}",
        "${pactbroker.providerVersionDescriptions}",
        "${pactbroker.pactUrl}",
    ]);
    broker.creates_webhook(hook);
    broker.publishes("web 2", "api", "/a");

    let [main, released] = [(); 2].map(|()| listener.answers(200).json());
    let url = main[3].as_str().unwrap();
    assert_eq!(main, json!(["3", "main", "latest from main branch, deployed in production", url]));
    assert_eq!(released, json!(["2", "", "released in production", url]));
    assert_eq!(broker.get(url).ok()["_links"]["pb:consumer-version"]["name"], "2");
    assert_eq!(broker.deliveries().len(), 2);
}

#[test]
fn reordered_interactions_trigger_nothing() {
    let (broker, listener) = (broker(), Listener::start());
    broker.builds_on("main", "api 1");
    broker.creates_webhook(webhook(&listener, &[REQUIRING, "contract_content_changed"]));
    broker.publishes_on("main", "web 1", &[pact("web", "api", &["/a", "/b"])]);
    let first = broker.deliveries();
    assert_eq!(first.len(), 2);
    for (branch, version) in [("main", "web 1"), ("main", "web 2"), ("feature", "web 3")] {
        broker.publishes_on(branch, version, &[pact("web", "api", &["/b", "/a"])]);
    }
    assert_eq!(broker.deliveries(), first);
}

#[test]
fn content_changes_when_it_differs_from_the_last_on_its_branch() {
    let (broker, listener) = (broker(), Listener::start());
    broker.creates_webhook(webhook(&listener, &["contract_content_changed"]));
    broker.publishes("web 1", "api", "/a");
    broker.publishes_on("feature", "web 2", &[pact("web", "api", &["/b"])]);
    broker.publishes("web 3", "api", "/a").publishes("web 4", "api", "/b");
    let expected = [1, 2, 4].map(|number| format!("contract_content_changed: web {number}, api"));
    assert_eq!(broker.deliveries(), expected);
}

#[test]
fn a_result_reaches_each_version_that_waited_for_it() {
    let (broker, listener) = (broker(), Listener::start());
    let events = ["provider_verification_succeeded", "provider_verification_failed"];
    broker.creates_webhook(webhook(&listener, &events));
    broker.publishes("web 1", "api", "/a").publishes("web 2", "api", "/a").fails("api 1", "web 1");
    broker.reports("api 1", "web 1", json!({"success": true, "skipped": ["one"]}));
    broker.passes("api 2", "web 1");
    let expected = ["failed: web 1, api 1", "failed: web 2, api 1", "succeeded: web 2, api 2"];
    assert_eq!(broker.deliveries(), expected.map(|it| format!("provider_verification_{it}")));
}

#[test]
fn filters_choose_by_name_and_label() {
    let (broker, listener) = (broker(), Listener::start());
    broker.put("/pacticipants/web/labels/front", json!({})).ok();
    broker.builds_on("main", "api 1");
    let mut hook = webhook(&listener, &["contract_published"]);
    (hook["consumer"], hook["provider"]) = (json!({"label": "front"}), json!({"name": "api"}));
    broker.creates_webhook(hook.clone());
    hook["enabled"] = false.into();
    broker.creates_webhook(hook);
    broker.publishes("app 1", "api", "/a").publishes("web 1", "search", "/a");
    broker.publishes("web 2", "api", "/a");
    assert_eq!(broker.deliveries(), ["contract_published: web 2, api"]);
}

#[test]
fn a_changed_verdict_is_told_once() {
    let (broker, listener) = (broker(), Listener::start());
    broker.deploys("api 1", "test").publishes("web 1", "api", "/a").passes("api 1", "web 1");
    broker.creates_webhook(json!({
        "events": [{"name": "verdict_changed"}],
        "consumer": {"name": "web"},
        "environment": "test",
        "request": {"url": listener.url},
    }));
    let told = || {
        let event = listener.answers(200).json();
        let names = ["applicationVersionNumber", "previousVerdict", "verdict", "environment"];
        names.map(|name| event[name].as_str().unwrap()).join(" ")
    };
    broker.publishes("web 2", "api", "/b").passes("api 1", "web 2");
    assert_eq!(told(), "2 unknown yes test");
    broker.passes("api 1", "web 2").fails("api 1", "web 2");
    assert_eq!(told(), "2 yes no test");
}

#[test]
fn values_are_escaped_for_where_they_land() {
    let (broker, listener) = (broker(), Listener::start());
    let (number, value) =
        (r#"1"<&x=\${pactbroker.eventName}"#, "${pactbroker.consumerVersionNumber}");
    let encoded = "1%22%3C%26x%3D%5C%24%7Bpactbroker.eventName%7D";
    let as_json = json!({"v": number}).to_string();
    let cases = [
        ("application/json", json!({"v": value}), as_json.clone()),
        ("application/json", json!({"v": value}).to_string().into(), as_json),
        ("application/x-www-form-urlencoded", value.into(), encoded.to_owned()),
        ("text/xml", value.into(), r"1&quot;&lt;&amp;x=\${pactbroker.eventName}".to_owned()),
        ("text/plain", value.into(), number.to_owned()),
    ];
    for (index, (media_type, body, _)) in cases.iter().enumerate() {
        let url = format!("{}/{value}?v={value}", listener.url);
        let headers = json!({"Content-Type": media_type, "X-Case": index, "X-Version": value});
        broker.creates_webhook(json!({"request": {"url": url, "headers": headers, "body": body}}));
    }
    broker.publishes(&format!("web {number}"), "api", "/a");
    for _ in &cases {
        let request = listener.answers(200);
        assert_eq!(request.target, format!("/{encoded}?v={encoded}"));
        assert_eq!(request.headers["x-version"], number);
        assert_eq!(request.body, cases[request.headers["x-case"].parse::<usize>().unwrap()].2);
    }
}

#[test]
fn a_deprecation_is_told_once() {
    let (broker, listener) = (broker(), Listener::start());
    let events = [json!({"name": "deprecation_published"})];
    broker.creates_webhook(json!({"events": events, "request": {"url": listener.url}}));
    let project = broker.project();
    for (number, status) in ["active", "deprecated", "deprecated"].into_iter().enumerate() {
        project.write("schemas/a.v1.json", json!({"x-registry": {"status": status}}));
        project.run(&format!("publish -a {number}")).exits(0);
    }
    assert_eq!(listener.answers(200).json()["deprecatedName"], "a.v1");
    assert_eq!(broker.deliveries(), ["deprecation_published: a.v1"]);
}

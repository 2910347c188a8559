use serde_json::json;

use super::{Listener, broker, webhook};

#[test]
fn a_webhook_first_created_by_put_keeps_its_provider_filter() {
    let (broker, listener) = (broker(), Listener::start());
    broker.builds_on("main", "api 1");
    let mut hook = webhook(&listener, &["contract_published"]);
    hook["provider"] = json!({"name": "api"});
    let created = broker.put("/webhooks/verify-the-api-0001", hook).is(201);
    assert_eq!(created["provider"], json!({"name": "api"}));
    broker.publishes("web 1", "search", "/a").publishes("web 2", "api", "/a");
    assert_eq!(listener.answers(200).body, "contract_published web 2 ");
    assert_eq!(broker.deliveries().len(), 1);
}

#[test]
fn a_faulty_webhook_is_refused_with_its_place_and_cause() {
    let (broker, listener) = (broker(), Listener::start());
    let url = &listener.url;
    let with = |key: &str, value| {
        let mut hook = webhook(&listener, &["contract_published"]);
        hook[key] = value;
        hook
    };
    let request = |value| with("request", value);
    for (hook, place, cause) in [
        (
            request(json!({"url": "https://${pactbroker.consumerName}.example"})),
            "request.url",
            "host",
        ),
        (
            request(json!({"url": format!("{url}${{pactbroker.consumerName}}")})),
            "request.url",
            "URL",
        ),
        (request(json!({"url": url.replace("//", "//a:b@")})), "request.url", "credentials"),
        (request(json!({"url": url, "method": "CONNECT"})), "request.method", "POST"),
        (
            request(json!({"url": url, "headers": {"Host": "a"}})),
            "request.headers",
            "by the broker",
        ),
        (request(json!({"url": url, "headers": {"a": "b\r\nc: d"}})), "request.headers", "valid"),
        (request(json!({"url": url, "body": "${pactbroker.pactURL}"})), "request", "`pactUrl`"),
        (request(json!({"url": url, "body": "${secret.ci}"})), "request", "no secret"),
        (request(json!({"url": url, "body": "x".repeat(300_000)})), "request", "256 KB"),
        (with("events", json!([])), "events", "at least one"),
        (with("consumer", json!({"name": "a", "label": "b"})), "consumer", "either"),
        (with("provider", json!({"name": "nobody"})), "provider.name", "no application"),
        (with("environment", json!("tset")), "environment", "no environment"),
    ] {
        let refusal = broker.post("/webhooks", hook).is(400);
        assert!(refusal["errors"][place].to_string().contains(cause), "{refusal}");
    }
    broker.put("/webhooks/short", webhook(&listener, &["contract_published"])).is(400);
}

#[test]
fn a_webhook_goes_with_the_application_that_it_names() {
    let (broker, listener) = (broker(), Listener::start());
    broker.builds_on("main", "api 1");
    broker.post("/webhooks/provider/api", webhook(&listener, &["contract_published"])).is(201);
    broker.publishes("web 1", "api", "/a");
    broker.delete("/pacticipants/api").ok();
    assert_eq!(broker.get("/webhooks").ok()["_links"]["pb:webhooks"], json!([]));
    assert!(broker.deliveries().is_empty());
}

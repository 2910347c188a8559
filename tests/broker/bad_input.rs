//! Whatever is sent, the answer is never a server error.

use base64::prelude::*;
use serde_json::{Value, json};

use super::{crawl::crawl, filled, href};
use crate::support::{Reply, TestBroker, pact};

fn odd_values() -> [Value; 9] {
    let long = "é".repeat(3000);
    [
        json!(null),
        json!(""),
        json!("a\0b"),
        json!(long),
        json!(-1),
        json!(1e300),
        json!(true),
        json!([[]]),
        json!({"a": "\0"}),
    ]
}

/// The pointer to each value inside this one.
fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(members) => members.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, it)| (at.to_string(), it)).collect()
        }
        _ => Vec::new(),
    };
    let inner = children.into_iter().flat_map(|(key, child)| {
        pointers(child).into_iter().map(move |rest| format!("/{key}{rest}"))
    });
    inner.chain([String::new()]).collect()
}

#[test]
fn any_value_in_any_field_of_a_body() {
    let broker = filled(TestBroker::start());
    let published = broker.get(&TestBroker::pact_path("web 1", "api")).ok();
    let placed = broker.places("web 2", "deployed", "test", json!({}));
    let content = BASE64_STANDARD.encode(pact("web", "api", &["/a"]).to_string());
    let contract = json!({"consumerName": "web", "providerName": "api", "content": content, "onConflict": "merge"});
    let selector =
        json!({"branch": "x", "fallbackBranch": "main", "consumer": "web", "latest": true});
    #[rustfmt::skip]
    let requests = [
        ("POST", "/contracts/publish", json!({"pacticipantName": "web", "pacticipantVersionNumber": "9", "branch": "b", "tags": ["t"], "buildUrl": "u", "contracts": [contract]})),
        ("PATCH", "/pacts/provider/api/consumer/web/version/8", pact("web", "api", &["/a"])),
        ("POST", href(&published, "pb:publish-verification-results"), json!({"success": true, "providerApplicationVersion": "1", "buildUrl": "u", "testResults": [], "verifiedBy": {}})),
        ("POST", "/pacts/provider/api/for-verification", json!({"consumerVersionSelectors": [selector, {"environment": "test"}], "providerVersionBranch": "main", "providerVersionTags": ["t"], "includeWipPactsSince": "+262142-12-31"})),
        ("POST", "/pacticipants", json!({"name": "new", "displayName": "N", "mainBranch": "main", "repositoryUrl": "u"})),
        ("PUT", "/pacticipants/web/versions/7", json!({"buildUrl": "u", "tags": [{"name": "t"}]})),
        ("PUT", "/environments/production", json!({"name": "production", "displayName": "P", "production": true, "contacts": [{"name": "n"}]})),
        ("POST", "/pacticipants/web/versions/1/deployed-versions/environment/test", json!({"applicationInstance": "a"})),
        ("PATCH", href(&placed, "self"), json!({"currentlyDeployed": false})),
    ];
    for (method, path, sound) in requests {
        broker.send(method, path, sound.clone()).ok();
        for pointer in pointers(&sound) {
            for odd in odd_values() {
                let mut body = sound.clone();
                *body.pointer_mut(&pointer).unwrap() = odd;
                let reply = broker.send(method, path, body);
                assert!(reply.status < 500, "{path} {pointer}: {}", reply.text);
            }
        }
        for bytes in [b"{".to_vec(), b"\xff{}".to_vec(), b"{} x".to_vec(), vec![b'['; 100_000]] {
            Reply::from(broker.request(method, path).body(bytes)).is(400);
        }
        Reply::from(broker.request(method, path).header("Content-Type", "text/xml").body("<a/>"))
            .is(415);
    }
    crawl(&broker, &broker.url, &[], &["/", "/pacts/provider/api/provider-states"]);
}

#[test]
fn any_text_in_a_path_or_query() {
    let broker = filled(TestBroker::start());
    let targets = [
        "/pacticipants/@/versions/@/tags/@",
        "/pacticipants/web/branches/@/versions/@",
        "/pacticipants/web/labels/@",
        "/pacticipants/web/branches?q=@&exclude[]=@",
        "/pacticipants/web/versions?page=@&size=10000",
        "/pacts/provider/api/consumer/web/latest/@",
        "/pacts/provider/api/consumer/web/pact-version/@/metadata/@/verification-results/@",
        "/pacts/provider/api/for-verification?consumer_version_selectors[][tag]=@",
        "/pacts/provider/api/provider-states/environment/@",
        "/environments/@/deployed-versions/currently-deployed?pacticipant=@",
        "/deployed-versions/@",
        "/matrix?q[][pacticipant]=web&q[][version]=@&limit=@&days=@",
        "/matrix?q=@&q[]=@&q[][@]=@&latestby[]=@",
        "/can-i-deploy?pacticipant=web&version=1&environment=@",
    ];
    let long = "9".repeat(3000);
    for odd in ["%00", "%FF", "%", "%0A", "%20", "-1", "4294967295", "%27%22%5C", &long] {
        for target in targets.map(|target| target.replace('@', odd)) {
            for method in ["GET", "PUT", "DELETE"] {
                let reply = Reply::from(broker.request(method, &target));
                assert!(reply.status < 500, "{method} {target}: {}", reply.text);
            }
        }
    }
}

#[test]
fn every_fault_is_named_under_its_field() {
    let broker = TestBroker::start();
    let body = json!({"pacticipantName": " ", "tags": [1]});
    let errors = broker.post("/contracts/publish", body.clone()).is(400)["errors"].take();
    let fields = Vec::from_iter(errors.as_object().unwrap().keys());
    for field in ["contracts", "pacticipantName", "pacticipantVersionNumber", "tags"] {
        assert!(fields.contains(&&field.to_owned()), "{errors}");
    }
    let request = broker.request("POST", "/contracts/publish").json(&body);
    let problem = Reply::from(request.header("Accept", "application/problem+json")).is(400);
    assert_eq!(problem["errors"][0]["pointer"], "/pacticipantName");
}

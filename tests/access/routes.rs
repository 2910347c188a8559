//! Every route that the broker's links and its OpenAPI document name, with every method.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{
    broker::{crawl::crawl, filled},
    support::{Reply, TestBroker, pact},
};

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

fn paths(broker: &TestBroker) -> BTreeSet<String> {
    let resources = crawl(
        broker,
        &broker.url,
        &[],
        &["/", "/pacts/provider/api/for-verification", "/matrix?q[][pacticipant]=web"],
    );
    let links = resources
        .values()
        .filter_map(|resource| resource["_links"].as_object())
        .flat_map(|links| links.values());
    let links =
        links.flat_map(|link| link.as_array().map_or(std::slice::from_ref(link), Vec::as_slice));
    let hrefs = links.filter_map(|link| link["href"].as_str()?.strip_prefix(&broker.url));
    let described = broker.get("/api/openapi.json").ok();
    let described = described["paths"].as_object().unwrap().keys().map(String::as_str);
    let others =
        ["/metrics", "/ui", "/webhooks", "/labels", "/pacticipants/web/branches", "/no/such/route"];
    let paths = Vec::from_iter(hrefs.chain(described).chain(others).map(filled_in));
    let singular = Vec::from_iter(paths.iter().map(|path| path.replacen("/pacts/", "/pact/", 1)));
    paths.into_iter().chain(singular).collect()
}

fn filled_in(template: &str) -> String {
    let parts = template.split(['{', '}']).enumerate().map(|(index, part)| match part {
        _ if index % 2 == 0 => part,
        "provider" => "api",
        "environment" => "test",
        "version" | "consumerApplicationVersion" | "id" => "1",
        _ => "web",
    });
    parts.collect()
}

/// Has what most writes need.
fn body() -> Value {
    let mut body = pact("web", "api", &["web 1"]);
    for (key, value) in [
        ("name", json!("other")),
        ("success", json!(true)),
        ("providerApplicationVersion", json!("1")),
        ("currentlyDeployed", json!(false)),
        ("currentlySupported", json!(false)),
    ] {
        body[key] = value;
    }
    body
}

/// The calls that succeed.
fn walk(
    broker: &TestBroker,
    paths: &BTreeSet<String>,
    methods: &[&'static str],
) -> Vec<(&'static str, String)> {
    let calls =
        paths.iter().flat_map(|path| methods.iter().map(move |method| (*method, path.clone())));
    let succeeds = |(method, path): &(&str, String)| {
        let status =
            Reply::from(broker.request(method, path).header("Via", "1.1 proxy").json(&body()))
                .status;
        assert!(status < 500, "{method} {path} gave {status}");
        status < 400
    };
    calls.filter(succeeds).collect()
}

#[test]
fn each_route_refuses_the_wrong_caller() {
    let mut broker = filled(TestBroker::start());
    let paths = paths(&broker);
    let roles =
        ["--role read", "--role write --application other-team", "--role write", "--role admin"];
    let [reader, stranger, writer, admin] = roles.map(|arguments| broker.create_token(arguments));
    let audit = |broker: &mut TestBroker| broker.act_as(Some(&admin)).get("/api/audit").ok();
    let untouched = audit(&mut broker);

    assert_eq!(walk(broker.act_as(None), &paths, &METHODS), []);
    for token in [&reader, &stranger] {
        let allowed = walk(broker.act_as(Some(token)), &paths, &METHODS);
        assert!(allowed.len() > 60);
        for (method, path) in allowed {
            assert!(method == "GET" || path.ends_with("/for-verification"), "{method} {path}");
            assert!(
                ["webhooks", "tokens", "audit", "secrets", "deliveries"]
                    .iter()
                    .all(|word| !path.contains(word)),
                "{path}"
            );
        }
    }
    assert_eq!(audit(&mut broker), untouched);

    // The same calls do work for the right caller.
    assert!(walk(broker.act_as(Some(&writer)), &paths, &["POST", "PUT", "PATCH"]).len() > 40);
    for (_, path) in walk(&broker, &paths, &["DELETE"]) {
        assert!(path.contains("/branches/") || path.contains("/labels/"), "{path}");
    }
    assert!(walk(broker.act_as(Some(&admin)), &paths, &["DELETE"]).len() > 5);
}

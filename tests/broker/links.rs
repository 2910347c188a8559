use serde_json::json;

use super::{crawl::crawl, each, filled, href};
use crate::support::{Reply, TestBroker};

const SEEDS: [&str; 3] = ["/", "/pacts/provider/api/for-verification", "/pacticipants?size=1"];

#[test]
fn every_link_follows_the_proxy_s_headers() {
    let broker = filled(TestBroker::start_with(&["--no-auth"]));
    let headers = [
        ("X-Forwarded-Proto", "https"),
        ("X-Forwarded-Host", "pacts.example, inner.example"),
        ("X-Forwarded-Port", "8443"),
        ("X-Forwarded-Prefix", "/tools/broker/"),
    ];
    assert!(crawl(&broker, "https://pacts.example:8443/tools/broker", &headers, &SEEDS).len() > 60);
    for (headers, base) in [
        (&[("Forwarded", "proto=https;host=\"a.example:444\"")][..], "https://a.example:444/"),
        (&[("Host", "a.example"), ("X-Forwarded-Ssl", "on")], "https://a.example/"),
        (&[("Host", "a.example"), ("X-Forwarded-Scheme", "https")], "https://a.example/"),
        (&[("Host", "a.example"), ("X-Forwarded-Port", "80")], "http://a.example/"),
        (&[("Host", "[::1]"), ("X-Forwarded-Port", "81")], "http://[::1]:81/"),
    ] {
        assert_eq!(root(&broker, headers), base);
    }
}

fn root(broker: &TestBroker, headers: &[(&str, &str)]) -> String {
    let request = headers.iter().fold(broker.request("GET", "/"), |to, (k, v)| to.header(*k, *v));
    href(&Reply::from(request).ok(), "self").to_owned()
}

#[test]
fn a_configured_base_url_outranks_every_header() {
    let base = "https://pacts.example:8443/broker";
    let broker = TestBroker::start_with(&["--no-auth", "--base-url", base]);
    let pact = crate::support::pact("web", "api", &["/a"]);
    broker.put(&TestBroker::pact_path("web 1", "api"), pact).is(201);
    assert!(crawl(&broker, base, &[("X-Forwarded-Host", "other.example")], &SEEDS).len() > 15);
    let created = broker.post("/pacticipants", json!({"name": "a b"}));
    assert_eq!(created.headers["location"], format!("{base}/pacticipants/a%20b"));
}

#[test]
fn of_several_base_urls_the_one_that_was_used_is_chosen() {
    let urls = [
        "https://a.example/",
        "http://b.example:81/",
        "http://b.example:82/",
        "https://a.example/x/",
    ];
    let broker = TestBroker::start_with(&["--no-auth", "--base-url", &urls.join(" ")]);
    assert_eq!(root(&broker, &[("Host", "unknown.example")]), urls[0]);
    assert_eq!(root(&broker, &[("Host", "a.example")]), urls[0]);
    assert_eq!(root(&broker, &[("Host", "b.example:81")]), urls[1]);
    assert_eq!(root(&broker, &[("X-Forwarded-Host", "B.example:82")]), urls[2]);
    assert_eq!(root(&broker, &[("Host", "a.example"), ("X-Forwarded-Prefix", "/x")]), urls[3]);
}

#[test]
fn the_next_page_keeps_the_search() {
    let broker = filled(TestBroker::start());
    let first = broker.get("/pacticipants?q=a&size=1").ok();
    let second = broker.get(href(&first, "next")).ok();
    let names = [&first, &second].map(|page| each(&page["_embedded"]["pacticipants"], "/name"));
    assert_eq!(names.concat(), ["api", "auth"]);
    assert!(second["_links"]["next"].is_null());
}

#[test]
fn listed_versions_link_to_themselves() {
    let broker = filled(TestBroker::start());
    let versions = &broker.get("/pacticipants/web/versions").ok()["_embedded"]["versions"];
    let linked = each(versions, "/_links/self/href").into_iter().map(|to| broker.get(&to).ok());
    assert_eq!(each(&linked.collect(), "/number"), ["2", "1"]);
}

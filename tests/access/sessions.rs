use serde_json::json;

use super::{closed, status};
use crate::support::{Reply, TestBroker};

fn sign_in(broker: &TestBroker, next: &str, secret: &str) -> Reply {
    let request = broker.request("POST", &format!("/ui/sign-in?next={next}"));
    request
        .header("content-type", "application/x-www-form-urlencoded")
        .body(format!("secret={secret}"))
        .into()
}

fn header<'a>(reply: &'a Reply, name: &str) -> &'a str {
    reply.headers[name].to_str().unwrap()
}

#[test]
fn a_session_writes_only_from_the_broker_s_pages_and_ends_with_its_token() {
    let mut broker = closed(&[]);
    let page = Reply::from(broker.request("GET", "/ui/network?x=1").header("accept", "text/html"));
    assert!(header(&page, "location").ends_with("/ui/sign-in?next=%2Fui%2Fnetwork%3Fx%3D1"));
    assert!(!sign_in(&broker, "/ui", "wrong").headers.contains_key("set-cookie"));

    let token = broker.create_token("--name release-manager");
    let entered = sign_in(&broker, "%2Fui%2Fnetwork", &token);
    assert_eq!(header(&entered, "location"), format!("{}/ui/network", broker.url));
    let cookie = ("cookie", header(&entered, "set-cookie").split(';').next().unwrap());
    let audit = Reply::from(broker.request("GET", "/ui/audit").header(cookie.0, cookie.1));
    assert!(audit.text.contains("release-manager signed in") && audit.text.contains("Sign out"));

    let write = |from: &[(&str, &str)]| {
        status(&broker, "PUT", "/pacticipants/web/versions/1", &[&[cookie], from].concat())
    };
    assert_eq!([write(&[]), write(&[("origin", "https://other.example")])], [403, 403]);
    assert_eq!(write(&[("origin", &broker.url)]), 201);

    let id = broker.act_as(Some(&token)).get("/api/tokens").ok()[1]["id"].take();
    broker.send("DELETE", &format!("/api/tokens/{id}"), json!({})).ok();
    assert_eq!(status(broker.act_as(None), "GET", "/ui", &[cookie]), 401);
}

#[test]
fn the_cookie_is_secure_and_signing_out_ends_it_on_the_server() {
    let broker = TestBroker::start_with(&["--base-url", "https://tools.example/broker"]);
    let entered =
        sign_in(&broker, "https%3A%2F%2Fother.example", &broker.create_token("--role read"));
    assert_eq!(header(&entered, "location"), "https://tools.example/broker/ui");
    let (cookie, attributes) = header(&entered, "set-cookie").split_once("; ").unwrap();
    assert_eq!(attributes, "Path=/broker/; Max-Age=43200; HttpOnly; SameSite=Lax; Secure");
    let get = |path| status(&broker, "GET", path, &[("cookie", cookie)]);
    assert_eq!([get("/ui"), get("/ui/audit"), get("/ui/deliveries/statuses")], [200, 403, 403]);
    assert_eq!(status(&broker, "POST", "/ui/sign-out", &[("cookie", cookie)]), 303);
    assert_eq!(get("/ui"), 401);
}

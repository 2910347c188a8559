use base64::prelude::*;

use super::{closed, status};
use crate::support::{Reply, TestBroker};

const VERSION: &str = "/pacticipants/web/versions/1";

#[test]
fn loopback_is_open_but_not_to_other_sites_or_through_a_proxy() {
    let broker = TestBroker::start();
    assert_eq!(status(&broker, "PUT", VERSION, &[]), 201);
    assert_eq!(status(&broker, "PUT", VERSION, &[("Origin", &broker.url)]), 200);
    assert_eq!(
        status(
            &broker,
            "GET",
            VERSION,
            &[("Host", "localhost:1"), ("Sec-Fetch-Site", "cross-site")]
        ),
        200
    );
    let longer_port = format!("{}0", broker.url);
    for header in [
        ("Origin", "https://other.example"),
        ("Origin", "null"),
        ("Origin", &longer_port),
        ("Sec-Fetch-Site", "same-site"),
    ] {
        assert_eq!(status(&broker, "PUT", VERSION, &[header]), 403, "{header:?}");
    }
    for header in [
        ("Host", "other.example"),
        ("Host", "localhost.other.example"),
        ("X-Forwarded-For", "192.0.2.1"),
        ("Via", "1.1 p"),
    ] {
        assert_eq!(status(&broker, "GET", VERSION, &[header]), 401, "{header:?}");
    }
}

#[test]
fn the_first_closed_start_shows_an_admin_token_and_later_ones_do_not_make_another() {
    let mut broker = TestBroker::start_with(&["--base-url", "https://contracts.example"]);
    let line = broker.printed_line();
    broker.get("/").is(401);
    broker.crash_and_restart();
    let tokens = broker.act_as(line.split_whitespace().last()).get("/api/tokens");
    assert_eq!(tokens.ok().as_array().unwrap().len(), 1);
    assert!(!tokens.text.contains("cbt_"));
}

fn basic(credentials: &str) -> String {
    format!("Basic {}", BASE64_STANDARD.encode(credentials))
}

fn with_users(more: &[&str]) -> TestBroker {
    let users = "--basic-auth-username ci --basic-auth-password w:1 --basic-auth-read-only-username dev --basic-auth-read-only-password r";
    TestBroker::start_with(&[&Vec::from_iter(users.split(' ')), more].concat())
}

#[test]
fn basic_authentication_has_a_writer_and_a_reader() {
    let broker = with_users(&[]);
    let call = |method, path, credentials| {
        status(&broker, method, path, &[("Authorization", &basic(credentials))])
    };
    assert_eq!([call("PUT", VERSION, "ci:w:1"), call("GET", VERSION, "dev:r")], [201, 200]);
    assert_eq!(call("POST", "/pacts/provider/web/for-verification", "dev:r"), 200);
    assert_eq!([call("PUT", VERSION, "dev:r"), call("GET", VERSION, "dev:w:1")], [403, 401]);
    assert!(broker.get("/").headers["www-authenticate"].to_str().unwrap().starts_with("Basic"));
    let project = broker.project().with_variable("PACT_BROKER_USERNAME", "dev");
    project.run("can-i-merge -a web -e 1").exits(3).says("credentials");
    project.with_variable("PACT_BROKER_PASSWORD", "r").run("can-i-merge -a web -e 1").exits(0);
}

#[test]
fn public_reads_stop_at_writes_and_at_what_is_confidential() {
    let broker = with_users(&["--allow-public-read"]);
    assert_eq!(status(&broker, "GET", "/pacticipants", &[]), 200);
    for (method, path) in
        [("PUT", VERSION), ("GET", "/api/audit"), ("GET", "/%77ebhooks"), ("GET", "//webhooks/")]
    {
        assert_eq!(status(&broker, method, path, &[]), 401, "{path}");
    }
}

#[test]
fn public_badges_do_not_open_a_tag_called_badge() {
    assert_eq!(status(&closed(&[]), "GET", "/pacticipants/web/latest-version/badge", &[]), 401);
}

#[test]
fn guessing_is_slowed_for_that_address_alone_and_tokens_still_work() {
    let broker = with_users(&[]);
    let token = broker.create_token("--role read");
    let call = |authorization: &str, from| {
        Reply::from(
            broker
                .request("GET", "/")
                .header("Authorization", authorization)
                .header("X-Forwarded-For", from),
        )
    };
    for guess in 0..20 {
        call(&basic(&format!("ci:{guess}")), "192.0.2.1").is(401);
    }
    let refused = call(&basic("ci:w:1"), "192.0.2.9, 192.0.2.1");
    assert_eq!((refused.status, refused.headers.contains_key("retry-after")), (429, true));
    call(&basic("ci:w:1"), "192.0.2.2").ok();
    call(&format!("Bearer {token}"), "192.0.2.1").ok();
}

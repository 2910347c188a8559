//! A first import.

use std::fs;

use chrono::{DateTime, TimeDelta};
use serde_json::{Value, json};

use super::{Proxy, Target, items, shop, verdicts};
use crate::support::{Project, TestBroker, pact};

/// A resource without its links, and with its times moved back.
fn plain(value: &Value, key: &str, days: i64) -> Value {
    match value {
        Value::Object(fields) => (fields.iter().filter(|(key, _)| *key != "_links"))
            .map(|(key, value)| (key.clone(), plain(value, key, days)))
            .collect(),
        Value::Array(items) => items.iter().map(|item| plain(item, key, days)).collect(),
        Value::String(time) if key.ends_with("At") || key.ends_with("Date") => {
            (DateTime::parse_from_rfc3339(time).unwrap() - TimeDelta::days(days))
                .to_rfc3339()
                .into()
        }
        other => other.clone(),
    }
}

#[test]
fn everything_arrives_in_its_order_and_with_its_times() {
    let (source, target) = (shop(), Target::new());
    let imported = target.import(&Proxy::start(&source.url, 400));
    let manual = fs::read_to_string(Project::repository().join("docs/moving-in.md")).unwrap();
    assert!(manual.contains(&imported.exits(0).stdout), "{}", imported.stdout);
    let copy = target.serve();
    assert_eq!(verdicts(&copy), verdicts(&source));
    let [production, staging] = ["production", "staging"].map(|name| {
        source.get(&format!("/environments/{name}")).ok()["uuid"].as_str().unwrap().to_owned()
    });
    for path in [
        "/environments",
        "/pacticipants",
        "/pacticipants/web/labels/shop",
        "/pacticipants/web/versions",
        "/pacticipants/web/branches",
        "/pacticipants/web/versions/10/tags/production",
        "/pacticipants/web/branches/main/versions/10",
        "/pacts/provider/api/consumer/web/versions",
        "/pacts/provider/api/consumer/web/latest",
        "/matrix?q[][pacticipant]=api",
        &format!("{}/verification-results/latest", TestBroker::pact_path("app 注文 1", "api")),
        &format!("/pacticipants/api/versions/2/deployed-versions/environment/{production}"),
        &format!("/environments/{staging}/deployed-versions/currently-deployed"),
        &format!("/environments/{production}/released-versions/currently-supported"),
    ] {
        let (ours, theirs) = (copy.get(path).ok(), source.get(path).ok());
        assert_eq!(plain(&ours, "", 0), plain(&theirs, "", 400), "{path}");
    }
}

#[test]
fn lists_are_read_past_the_pact_brokers_limits() {
    let (source, target) = (TestBroker::start(), Target::new());
    source.publishes("web 1", "api", "/a").fails("api 0", "web 1");
    let pact = source.get(&TestBroker::pact_path("web 1", "api")).ok();
    let results = pact["_links"]["pb:publish-verification-results"]["href"].as_str().unwrap();
    for _ in 0..1000 {
        source.post(results, json!({"success": true, "providerApplicationVersion": "1"})).ok();
    }
    for number in 0..101 {
        source.builds_on(&format!("b{number}"), "api 1");
    }
    source.delete("/pacticipants/api/branches/b99/versions/1").ok();
    source.deploys("web 1", "production");
    target.import(&Proxy::start(&source.url, 400)).exits(0).says("1001 results");
    let copy = target.serve();
    assert_eq!(copy.can_deploy("api 0", "production"), Some(false));
    assert_eq!(items(&copy, "/pacticipants/api/branches?page=2", "branches")[0]["name"], "b99");
}

#[test]
fn the_pact_brokers_false_yeses_are_explained() {
    let source = TestBroker::start();
    source.publishes("web 1", "api", "/a").fails("api 1", "web 1").passes("api 2", "web 1");
    source.publishes("shop 1", "pay", "/a").passes("pay 1", "shop 1");
    source.publishes("app 0", "feed", "/old").fails("feed 1", "app 0");
    for version in (1..=100).map(|number| format!("app {number}")) {
        source.publishes(&version, "feed", "/new").releases(&version, "production");
    }
    source.passes("feed 1", "app 1");
    for version in ["web 1", "api 1", "api 2", "shop 1", "pay 1", "pay 2", "app 0", "feed 1"] {
        source.releases(version, "production");
    }
    let said = |version, ours, fault| {
        format!(
            "{version} to production: the source says yes, this broker says {ours}.\n    \
             Known fault: the Pact Broker {fault}"
        )
    };
    (Target::new().import(&Proxy::start(&source.url, 400)).exits(0))
        .says("108 questions about live versions; they agree on 105")
        .says(&said("web 1", "no", "looks only at the newest"))
        .says(&said("shop 1", "unknown", "overlooks a live provider version"))
        .says(&said("feed 1", "no", "judges only the first 100 rows"))
        .says("feed 1 fails the pact of app 0.");
}

#[test]
fn a_difference_without_a_known_cause_fails_the_run() {
    let source = shop();
    let proxy = Proxy::start(&source.url, 400);
    proxy.state().instead = Some(Box::new(|target| {
        let no = json!({"summary": {"deployable": false}, "matrix": []});
        target.contains("environment=").then(|| (200, no.to_string()))
    }));
    (Target::new().import(&proxy).exits(1))
        .says("web 9 to production: the source says no, this broker says yes.\n    No known cause");
}

#[test]
fn a_pact_that_cannot_be_brought_still_blocks() {
    let link = json!({"pb:pact-version": {"href": "/pact-version/abc"}});
    let broken = json!({"interactions": [7], "_links": link}).to_string();
    for answer in [(404, String::new()), (200, broken), (200, "[]".to_owned())] {
        let (source, target) = (shop(), Target::new());
        let proxy = Proxy::start(&source.url, 400);
        proxy.state().instead =
            Some(Box::new(move |path| path.ends_with("/web/version/9").then(|| answer.clone())));
        target.import(&proxy).exits(1).says("the pact of web 9 with api");
        let copy = target.serve();
        assert_eq!(copy.can_deploy("web 9", "production"), None);
        assert_eq!(copy.can_deploy("api 1", "production"), None);
    }
}

#[test]
fn a_pact_without_names_gets_those_of_its_url() {
    let (source, target) = (TestBroker::start(), Target::new());
    source.publishes("web 1", "api", "/a");
    let proxy = Proxy::start(&source.url, 400);
    let nameless = json!({
        "interactions": pact("web", "api", &["/a"])["interactions"],
        "_links": {"pb:pact-version": {"href": "/pact-version/abc"}},
    });
    proxy.state().instead = Some(Box::new(move |path| {
        path.ends_with("/version/1").then(|| (200, nameless.to_string()))
    }));
    target.import(&proxy).exits(0);
    let pact = target.serve().get(&TestBroker::pact_path("web 1", "api")).ok();
    assert_eq!(pact["consumer"]["name"], "web");
    assert_eq!(pact["interactions"][0]["description"], "/a");
}

#[test]
fn credentials_are_sent_and_a_passing_failure_is_outlasted() {
    let source = shop();
    let proxy = Proxy::start(&source.url, 400);
    for (header, flags) in [
        ("Bearer secret", "--broker-token secret"),
        ("Basic Y2k6c2VjcmV0", "--broker-username ci --broker-password secret"),
    ] {
        proxy.state().credentials = Some(header.to_owned());
        Target::new().import(&proxy).exits(1).says("401").says("--broker-token");
        let mut failures = [429, 502].into_iter();
        proxy.state().instead = Some(Box::new(move |_| Some((failures.next()?, String::new()))));
        Target::new().run(&format!("import --from {} {flags}", proxy.url)).exits(0);
    }
}

#[test]
fn an_environment_that_the_source_lacks_gives_no_answer() {
    let (source, target) = (shop(), Target::new());
    source.delete("/environments/test").ok();
    target.import(&Proxy::start(&source.url, 400)).exits(0);
    target.serve().get("/can-i-deploy?pacticipant=api&version=1&environment=test").is(400);
}

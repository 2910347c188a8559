//! Cases in which the Pact Broker's answer has hurt its users.

use serde_json::json;

use crate::support::{TestBroker, pact};

fn official_answer(
    broker: &TestBroker,
    application: &str,
    version: &str,
    options: &str,
) -> Option<bool> {
    let query = format!(
        "q[][pacticipant]={application}&q[][version]={version}&environment=production&{options}"
    );
    broker.get(&format!("/matrix?{query}")).ok()["summary"]["deployable"].as_bool()
}

#[test]
fn every_live_provider_version_must_pass() {
    let broker = TestBroker::start();
    broker
        .publishes("web 1", "orders", "/a")
        .releases("orders 1", "production")
        .releases("orders 2", "production");
    broker.passes("orders 2", "web 1");
    assert_eq!(official_answer(&broker, "web", "1", "latestby=cvp"), None);
    broker.fails("orders 1", "web 1");
    assert_eq!(official_answer(&broker, "web", "1", "latestby=cvp"), Some(false));
    broker.passes("orders 1", "web 1");
    assert_eq!(official_answer(&broker, "web", "1", "latestby=cvp"), Some(true));
}

#[test]
fn the_oldest_of_many_live_consumers_still_counts() {
    let broker = TestBroker::start();
    for number in 0..=101 {
        let version = format!("ios {number}");
        broker
            .publishes(&version, "orders", if number == 0 { "/old" } else { "/new" })
            .releases(&version, "production");
    }
    broker.passes("orders 1", "ios 1").fails("orders 1", "ios 0");
    assert_eq!(official_answer(&broker, "orders", "1", "latestby=cvpv&limit=100"), Some(false));
}

#[test]
fn a_provider_version_without_results_is_unknown_only_when_a_consumer_is_live() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "orders", "/a").builds_on("main", "orders 1");
    assert_eq!(broker.can_deploy("orders 1", "production"), Some(true));
    broker.deploys("web 1", "production");
    assert_eq!(broker.can_deploy("orders 1", "production"), None);
}

#[test]
fn a_consumer_that_no_longer_uses_a_provider_does_not_block_it() {
    let broker = TestBroker::start();
    broker
        .publishes("web 1", "orders", "/a")
        .deploys("web 1", "production")
        .fails("orders 1", "web 1");
    broker.publishes("web 2", "stock", "/b").deploys("web 2", "production");
    assert_eq!(broker.can_deploy("orders 1", "production"), Some(true));
}

#[test]
fn many_results_for_one_provider_do_not_push_out_another_s() {
    let broker = TestBroker::start();
    broker
        .publishes("web 1", "orders", "/a")
        .publishes("web 1", "stock", "/b")
        .fails("stock 1", "web 1");
    for number in 0..150 {
        broker.passes(&format!("orders {number}"), "web 1");
    }
    broker.deploys("orders 149", "production").deploys("stock 1", "production");
    let summary = &broker.matrix("web 1", "production")["summary"];
    assert_eq!((&summary["success"], &summary["failed"]), (&json!(1), &json!(1)));
}

#[test]
fn a_skipped_case_is_not_a_pass() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "orders", "/a").deploys("orders 1", "production");
    broker.reports("orders 1", "web 1", json!({"success": true, "skipped": ["/a"]}));
    assert_eq!(broker.can_deploy("web 1", "production"), None);
}

#[test]
fn deleting_a_failure_does_not_bring_back_the_pass_before_it() {
    let broker = TestBroker::start();
    broker
        .publishes("web 1", "orders", "/a")
        .deploys("orders 1", "production")
        .passes("orders 1", "web 1");
    let failure = broker.reports("orders 1", "web 1", json!({"success": false}));
    broker.delete(failure["_links"]["self"]["href"].as_str().unwrap()).is(204);
    assert_eq!(broker.can_deploy("web 1", "production"), None);
}

#[test]
fn a_fixture_set_beside_a_passing_pact_must_pass_too() {
    let broker = TestBroker::start();
    broker
        .publishes("web 1", "orders", "/a")
        .deploys("orders 1", "production")
        .passes("orders 1", "web 1");
    let project = broker.project();
    let fixtures = "consumer: web\nprovider: orders\ninteractions:\n- {description: a, request: {path: /}, response: {status: 200}}";
    project
        .write("fixtures/orders.yaml", fixtures)
        .run("publish --consumer-app-version 1")
        .exits(0);
    assert_eq!(broker.can_deploy("web 1", "production"), None);
}

#[test]
fn consumers_that_are_left_out_are_named() {
    let broker = TestBroker::start();
    broker.publishes_on("trunk", "web 1", &[pact("web", "orders", &["/a"])]);
    broker.publishes("ios 1", "orders", "/a").passes("orders 1", "ios 1");
    for (target, names) in
        [("mainBranch=true", "web."), ("tag=prdo", "ios, web."), ("environment=test", "ios, web.")]
    {
        let question =
            format!("/matrix?q[][pacticipant]=orders&q[][version]=1&latest=true&{target}");
        let reason = broker.get(&question).ok()["summary"]["reason"].to_string();
        assert!(
            reason.contains("Not checked") && reason.contains(&format!(": {names}")),
            "{reason}"
        );
    }
}

#[test]
fn a_tag_that_is_named_as_an_environment_meets_the_consumers_that_are_recorded_there() {
    let broker = TestBroker::start();
    broker
        .publishes("web 1", "orders", "/a")
        .deploys("web 1", "production")
        .fails("orders 1", "web 1");
    let ask = |tag| broker.project().run(&format!("can-i-deploy -a orders -e 1 --to={tag}"));
    ask("production").exits(1);
    ask("").exits(2);
}

#[test]
fn what_does_not_exist_is_never_a_yes() {
    let broker = TestBroker::start();
    broker.builds_on("main", "web 1");
    assert_eq!(official_answer(&broker, "web", "2", ""), Some(false));
    for query in [
        "q[][pacticipant]=Web&q[][version]=1",
        "q[][pacticipant]=web&q[][version]=",
        "q[][pacticipant]=web&q[][version]=1&environment=prod",
        "q[][pacticipant]=web&q[][version]=1&environment=",
        "q[][pacticipant]=web&q[][version]=1&latest=true&tag=",
        "q[][pacticipant]=web&q[][version]=1&branch=",
        "q[][pacticipant]=web&q[][latest]=true&q[][branch]=&environment=test",
        "q[][pacticipant]=web&q[][latest]=true&q[][tag]=&environment=test",
        "q[][pacticipant]=web&q[][environment]=&environment=test",
    ] {
        assert!(
            broker.get(&format!("/matrix?{query}")).is(400)["errors"][0].is_string(),
            "{query}"
        );
    }
}

#[test]
fn a_yes_is_not_remembered_past_a_write_on_another_replica() {
    let broker = TestBroker::start();
    let replica = broker.replica();
    broker.publishes("web 1", "orders", "/a").deploys("orders 1", "production");
    for success in [true, false, true, false] {
        broker.reports("orders 1", "web 1", json!({"success": success}));
        for _ in 0..4 {
            assert_eq!(replica.can_deploy("web 1", "production"), Some(success));
        }
    }
}

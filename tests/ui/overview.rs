use serde_json::json;

use super::shop;
use crate::support::{TestBroker, pact};

#[test]
fn every_write_on_another_replica_shows_at_once() {
    let broker = shop();
    let replica = broker.replica();
    for _ in 0..5 {
        broker.shows("/ui", "All clear");
        replica.fails("orders 1", "web 1");
        broker.shows("/ui", "orders fails the pact of web");
        replica.passes("orders 1", "web 1");
    }
    let result = replica.reports("orders 1", "web 1", json!({"success": true}));
    broker.shows("/ui", "All clear");
    replica.delete(result["_links"]["self"]["href"].as_str().unwrap()).ok();
    broker.shows("/ui", "orders has not verified the pact of web");
}

#[test]
fn a_pass_by_an_older_provider_version_is_not_shown_as_a_pass() {
    shop()
        .builds_on("main", "orders 2")
        .shows("/ui", "web 1 orders 2 Unverified")
        .shows("/ui", "Blocked orders 2 cannot go to production orders 2 has not verified");
}

#[test]
fn trouble_on_a_feature_branch_needs_no_attention() {
    let broker = shop();
    broker.publishes_on(
        "idea",
        "web 2",
        &[pact("web", "orders", &["/b"]), pact("web", "stock", &["/c"])],
    );
    broker
        .fails("orders 1", "web 2")
        .shows("/ui", "All clear")
        .shows("/ui", "web 2 not on main stock");
}

#[test]
fn without_deployments_main_branches_meet_each_other() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "orders", "/a").builds_on("main", "orders 1");
    broker.shows("/ui", "web 1 cannot join the other main branches");
    broker.passes("orders 1", "web 1").shows("/ui", "All clear");
}

#[test]
fn a_large_broker_is_paged_and_its_network_focused() {
    let broker = TestBroker::start();
    let pacts = Vec::from_iter((10..50).map(|n| pact("web", &format!("api-{n}"), &["/"])));
    broker.publishes_on("main", "web 1", &pacts);
    broker.shows("/ui", "web 1 api-34").hides("/ui", "web 1 api-35");
    broker.shows("/ui?page=2", "web 1 api-35").hides("/ui?page=2", "Next");
    broker.shows("/ui?q=API-4", "web 1 api-49").hides("/ui?q=API-4", "web 1 api-10");
    broker.shows("/ui?state=failing", "No integration matches");
    broker.shows("/ui/network", "The integrations of web");
}

#[test]
fn a_network_with_cycles_is_drawn() {
    let broker = shop();
    broker.publishes("orders 2", "web", "/a").publishes("loop 1", "loop", "/a");
    broker.shows("/ui/network", "orders → web").shows("/ui/network", "web → orders");
    broker
        .shows("/ui/network?focus=web", "orders → web")
        .shows("/ui/network?focus=loop", "loop → loop");
}

#[test]
fn only_admins_see_deliveries() {
    let broker = TestBroker::start_with(&["--allow-public-read"]);
    broker.shows("/ui", "Welcome").hides("/ui", "Deliveries");
    for path in ["/ui/deliveries", "/ui/deliveries/log?id=1", "/ui/deliveries/statuses"] {
        broker.get(path).is(401);
    }
}

#[test]
fn a_head_that_is_live_and_broken_is_not_all_clear() {
    let broker = shop();
    broker.builds_on("main", "orders 2").passes("orders 2", "web 1").fails("orders 1", "web 1");
    assert_eq!(broker.can_deploy("web 1", "production"), Some(false));
    broker.shows("/ui", "Blocked web 1 cannot go to production orders 1 fails");
}

#[test]
fn lists_of_applications_are_paged_and_searched() {
    let broker = shop();
    for number in 10..62 {
        broker.deploys(&format!("Api-{number} 1"), "test");
    }
    broker.builds_on("main", "api-idle 1").fails("orders 1", "web 1");
    for page in ["/ui/applications", "/ui/environments"] {
        broker.shows(page, "Api-59").hides(page, "Api-60");
        broker.shows(&format!("{page}?page=2"), "Api-60").hides(&format!("{page}?page=2"), "Next");
        broker
            .shows(&format!("{page}?q=aPI-6"), "Api-61")
            .hides(&format!("{page}?q=aPI-6"), "Api-16");
    }
    broker.shows("/ui/applications?q=orders", "orders Failed 1 just now 1 0");
    broker
        .shows("/ui/applications?page=2", "api-idle")
        .hides("/ui/environments?page=2", "api-idle");
    let history = "/ui/deployments?environment=test&page=2";
    broker.shows(history, "Api-36").shows(history, "Api-12");
    broker.hides(history, "Api-37").hides(history, "Api-11");
}

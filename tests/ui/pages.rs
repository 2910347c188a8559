use serde_json::json;

use super::shop;
use crate::support::{Project, Reply, TestBroker, manual, pact};

const ORDERS_2: &str = "/ui/can-i-deploy?application=orders&version=2&environment=production";

#[test]
fn the_page_gives_the_answer_of_the_gate() {
    let broker = shop();
    broker.shows(ORDERS_2, "No: orders 2 cannot go").shows(ORDERS_2, "orders has no version");
    broker.builds_on("main", "orders 2").shows(ORDERS_2, "Unknown: orders 2 cannot yet go");
    broker.shows(ORDERS_2, "contract-cli verify").hides(ORDERS_2, "record-deployment");
    broker.fails("orders 2", "web 1").shows(ORDERS_2, "No: orders 2 cannot go to production");
    broker.passes("orders 2", "web 1").shows(ORDERS_2, "Yes: orders 2 can go to production");
    broker.shows("/ui/can-i-deploy?application=orders", "Yes: orders 2 can be merged");
}

#[test]
fn the_matrix_keeps_live_versions_on_its_first_page() {
    let broker = shop();
    for number in 2..20 {
        broker.publishes(&format!("web {number}"), "orders", "/b");
        broker.builds_on("main", &format!("orders {number}"));
    }
    let table = "/ui/matrix?consumer=web&provider=orders&view=table";
    broker.shows(table, "1 production main 1 production main Passed");
    broker.shows(table, "Pact 5 main").hides(table, "Pact 4 main");
    broker.shows(&format!("{table}&page=2"), "4 main None of these");
}

#[test]
fn history_holds_past_and_live_deployments_in_order() {
    let broker = shop();
    broker.deploys("web 2", "production").deploys("web 3", "test");
    let rows = "web 2 production Live deployment just now web 1 production Past deployment";
    for filter in ["", "?application=web", "?environment=production"] {
        broker.shows(&format!("/ui/deployments{filter}"), rows);
    }
    broker.hides("/ui/deployments?environment=production", "web 3");
    broker.shows("/ui/environments", "orders Not there 1 just now web 3 just now 2 just now");
}

#[test]
fn a_difference_names_what_was_added_removed_and_changed() {
    let broker = TestBroker::start();
    let mut new = pact("web", "orders", &["/kept", "/same", "/new"]);
    new["interactions"][0]["response"]["status"] = 201.into();
    broker.publishes_on("main", "web 1", &[pact("web", "orders", &["/same", "/old", "/kept"])]);
    broker.publishes_on("main", "web 2", &[new]);
    let diff = "/ui/contract/diff?consumer=web&provider=orders";
    broker.shows(diff, "Changed /kept response.status Before 200 After 201");
    broker.shows(diff, "Added /new").shows(diff, "Removed /old").hides(diff, "/same");
    broker.shows(&format!("{diff}&version=1&from=2"), "Removed /new");
}

#[test]
fn messages_and_scenarios_are_readable() {
    let broker = TestBroker::start();
    let mut messages = pact("mailer", "orders", &[]);
    messages["messages"] = json!([{"description": "an order was placed", "contents": {"id": 7}}]);
    broker.publishes_on("main", "mailer 1", &[messages]);
    broker.shows(
        "/ui/contract?consumer=mailer&provider=orders",
        "Message an order was placed Contents {",
    );

    let fixtures = "consumer: web\nprovider: orders\nscenarios:\n- name: paying\n  steps:\n  \
        - {name: pay, request: {method: POST, path: /pay}, expect: 'status:201'}";
    let project = broker.project();
    project.write("fixtures/web.yaml", fixtures);
    project.run("publish --consumer-app-version 1").exits(0);
    broker.shows(
        "/ui/contract?consumer=web&provider=orders",
        "Step 1: pay Request POST /pay Expect status:201",
    );
}

#[test]
fn a_result_shows_what_the_contract_expected_and_whether_it_still_counts() {
    let broker = shop();
    let test = json!({
        "interactionDescription": "/a",
        "success": false,
        "mismatches": [{"attribute": "status", "description": "it was 500"}],
    });
    let report =
        json!({"success": false, "testResults": [test], "buildUrl": "javascript:alert(1)"});
    broker.reports("orders 1", "web 1", report);
    broker
        .shows("/ui/verification?id=2", "Expected 200 Actual")
        .shows("/ui/verification?id=2", "it was 500");
    assert!(!broker.browse("/ui/verification?id=2").text.contains("href=\"javascript"));
    broker
        .shows("/ui/verification?id=1", "goes by another result")
        .hides("/ui/verification?id=2", "goes by");
}

#[test]
fn a_wrong_address_gets_a_page_that_says_why() {
    let broker = shop();
    for (path, status, cause) in [
        ("/ui/nowhere", 404, "/ui/nowhere was not found"),
        ("/ui/application?name=%3Cb%3E", 404, "&#60;b&#62;"),
        ("/ui/matrix?consumer=web", 400, "provider: is missing"),
        ("/ui/can-i-deploy?application=ordrs", 400, "orders"),
        ("/ui/can-i-deploy?application=web&environment=prod", 400, "prod"),
        ("/ui/verification?id=x", 404, "The result"),
        ("/ui/registry/diff?old=a&new=b", 400, "old"),
        ("/ui/deployments?page=65535", 200, "None have been recorded"),
        ("/ui/matrix?consumer=web&provider=orders&page=9&columns=-1", 200, "no contracts here"),
    ] {
        let page = broker.browse(path);
        page.is(status);
        assert!(
            page.text.starts_with("<!doctype html>") && page.text.contains(cause),
            "{}",
            page.text
        );
        assert!(
            page.headers["content-security-policy"]
                .to_str()
                .unwrap()
                .contains("script-src 'self';")
        );
    }
}

#[test]
fn links_follow_the_base_url() {
    let broker =
        TestBroker::start_with(&["--no-auth", "--base-url", "https://tools.example/contracts"]);
    let page: Reply = broker.browse("/ui");
    let links = page.text.split("href=\"").skip(1).filter(|link| !link.starts_with('#'));
    assert_eq!(
        Vec::from_iter(links.clone().filter(|it| !it.starts_with("/contracts/ui"))),
        [""; 0]
    );
    assert!(links.count() > 8);
}

#[test]
fn field_usage_names_live_consumers_and_those_that_it_cannot_count() {
    let broker = shop();
    broker.publishes("ios 1", "orders", "/b");
    broker
        .shows("/ui/usage?provider=orders", "GET /a web 1")
        .shows("/ui/usage?provider=orders", "ios is not counted");
    broker.publishes("ios 2", "orders", "/b").releases("ios 1", "test").releases("ios 2", "test");
    broker.shows("/ui/usage?provider=orders", "GET /b ios, 2 versions");
}

#[test]
fn contracts_that_differ_are_never_said_to_expect_the_same() {
    let broker = shop();
    let mut newer = pact("web", "orders", &["/a"]);
    newer["metadata"]["pactSpecification"]["version"] = "2.0.0".into();
    broker.publishes_on("main", "web 2", &[newer]);
    broker.shows("/ui/contract/diff?consumer=web&provider=orders", "pactSpecification.version");

    let project = broker.project();
    let fixtures = manual::samples("docs/sequences.md", "yaml").remove(0);
    for (version, field) in [(1, "percent"), (2, "share")] {
        project.write("fixtures/jobs.yaml", fixtures.replace("percent]", &format!("{field}]")));
        project.run(&format!("publish --consumer-app-version {version}.0")).exits(0);
    }
    broker.shows("/ui/contract?consumer=job-console&provider=job-runner", "Protocol jobs");
    broker.shows(
        "/ui/contract/diff?consumer=job-console&provider=job-runner",
        "Changed jobs events.job.progress.schema.required[0]",
    );
}

#[test]
fn a_result_that_was_overruled_is_not_green() {
    let broker = shop();
    broker.fails("orders 1", "web 1");
    let contract = "/ui/contract?consumer=web&provider=orders";
    broker.shows(contract, "Latest results Failed 1").hides(contract, "Passed");
    assert!(broker.browse("/ui/verification?id=1").text.contains("verdict quiet"));
    assert!(broker.browse("/ui/verification?id=2").text.contains("verdict bad"));
}

#[test]
fn a_client_that_was_just_served_keeps_its_profile_from_retiring() {
    const PROFILE: &str = "smart-cart-agent.ios.v1";
    let broker = TestBroker::start();
    let [schemas, profiles] = ["schemas", "profiles"].map(|it| Project::repository().join(it));
    let project = broker.project();
    let mut publish = project.command(&format!("publish --override {PROFILE} --reason shipped"));
    assert!(publish.args([schemas, profiles]).output().unwrap().status.success());
    let page = format!("/ui/registry/entry?name={PROFILE}");
    broker.shows(&page, "Nothing does");
    broker.get("/api/resolve?surface=smart-cart-agent&platform=ios&version=5.1").ok();
    broker.hides(&page, "Nothing does");
}

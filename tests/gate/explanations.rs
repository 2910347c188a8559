use serde_json::{Value, json};

use crate::support::TestBroker;

fn reason(broker: &TestBroker, version: &str) -> String {
    broker.matrix(version, "production")["summary"]["reason"].as_str().unwrap().to_owned()
}

fn evidence(broker: &TestBroker) -> Value {
    let question =
        json!({"versions": [{"application": "web", "version": "1"}], "environment": "production"});
    broker.post("/api/gate", question).ok()["pairs"][0]["pair"]["evidence"].take()
}

#[test]
fn an_unknown_gives_the_command_and_the_version_to_deploy_first() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "orders", "/a").deploys("orders it's", "production");
    assert_eq!(evidence(&broker)["state"], "missing");
    broker.passes("orders 2", "web 1");
    assert_eq!(evidence(&broker)["state"], "revision_mismatch");
    let reason = reason(&broker, "web 1");
    for part in [
        "orders it's has not verified the pact of web 1.",
        "nobody is going to verify this",
        r"--publish --provider-version 'it'\''s'",
        "orders 2 passes it, and could be deployed first.",
    ] {
        assert!(reason.contains(part), "no {part:?} in {reason}");
    }
}

#[test]
fn a_no_gives_the_interaction_and_its_mismatch() {
    let broker = TestBroker::start();
    broker
        .publishes("web 1", "orders", "/a")
        .deploys("web 1", "production")
        .publishes("web 2", "orders", "/b");
    let id = &broker.get(&TestBroker::pact_path("web 1", "orders")).ok()["interactions"][0]["_id"];
    let mismatch = json!({"identifier": "$.total", "description": "expected a number\u{1b}[2J"});
    let tests = json!([{"interactionId": id, "success": false, "mismatches": [mismatch]}]);
    broker.reports("orders 1", "web 1", json!({"success": false, "testResults": tests}));
    broker.passes("orders 1", "web 2");
    assert_eq!(
        reason(&broker, "orders 1"),
        "orders 1 fails the pact of web 1.\n  \"/a\" failed at $.total: expected a number [2J\n  \
         It passes web 2, which could be deployed first."
    );
}

#[test]
fn a_pass_after_a_failure_shows_both_and_a_policy_can_block_on_it() {
    let broker = TestBroker::start();
    broker
        .publishes("web 1", "orders", "/a")
        .deploys("orders 1", "production")
        .deploys("orders 1", "test");
    broker.fails("orders 1", "web 1").passes("orders 1", "web 1");
    let project = broker.project();
    let ask = |environment| {
        project.run(&format!("can-i-deploy -a web -e 1 --to-environment {environment}"))
    };
    ask("production").exits(0).says("passed, also failed");

    project.write("policy.yaml", "\u{feff}version: 1\r\non_conflict: block\r\n");
    project.run("policy set policy.yaml --environment production").exits(0);
    ask("production").exits(1).says("has both failed and passed");
    assert_eq!(broker.can_deploy("web 1", "production"), Some(false));
    ask("test").exits(0);

    project.write("policy.yaml", "version: 1\nmax_age: 3d");
    project
        .run("policy set policy.yaml --environment production")
        .exits(2)
        .says("policy.yaml: max_age");
    broker.put("/api/environments/production/policy", json!({"version": 2})).is(400);
    assert_eq!(
        project.run("policy show --environment production -o json").json()["on_conflict"],
        "block"
    );
}

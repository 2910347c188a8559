use std::{sync::Barrier, thread};

use serde_json::{Value, json};

use crate::support::TestBroker;

/// Each new version works with the other's old one, but not with its new one.
fn two_that_clash(broker: &TestBroker, web: &str, orders: &str) {
    let [web_1, web_2, orders_1, orders_2] =
        [(web, 1), (web, 2), (orders, 1), (orders, 2)].map(|(name, n)| format!("{name} {n}"));
    broker.publishes(&web_1, orders, "/a").publishes(&web_2, orders, "/b");
    broker
        .passes(&orders_1, &web_1)
        .passes(&orders_1, &web_2)
        .passes(&orders_2, &web_1)
        .fails(&orders_2, &web_2);
    broker.deploys(&orders_1, "production").deploys(&web_1, "production");
}

fn decide(broker: &TestBroker, action: &str, applications: &[&str]) -> Value {
    let versions = Vec::from_iter(
        applications.iter().map(|name| json!({"application": name, "version": "2"})),
    );
    let question = json!({"versions": versions, "environment": "production"});
    broker
        .post(
            "/api/decisions",
            json!({"question": question, "action": action, "ifDeployable": true}),
        )
        .ok()
}

#[test]
fn of_two_conflicting_deployments_on_two_replicas_exactly_one_wins() {
    let broker = TestBroker::start();
    let replica = broker.replica();
    for round in 0..10 {
        let (web, orders, start) =
            (format!("web{round}"), format!("orders{round}"), Barrier::new(2));
        two_that_clash(&broker, &web, &orders);
        let race = |broker, name| {
            start.wait();
            decide(broker, "deployment", &[name])["recorded"] == true
        };
        let (first, second) = thread::scope(|scope| {
            let first = scope.spawn(|| race(&broker, &web));
            let second = race(&replica, &orders);
            (first.join().unwrap(), second)
        });
        assert_ne!(first, second);
    }
}

#[test]
fn an_id_follows_the_evidence_and_the_time_but_not_the_order() {
    let broker = TestBroker::start();
    two_that_clash(&broker, "web", "orders");
    let first = decide(&broker, "question", &["web", "orders"])["decision"].take();
    let second = decide(&broker, "question", &["orders", "web"])["decision"].take();
    assert_ne!(first["id"], second["id"]);
    assert_eq!(first["timelessId"], second["timelessId"]);
    broker.fails("orders 2", "web 2");
    assert_ne!(
        first["timelessId"],
        decide(&broker, "question", &["web", "orders"])["decision"]["timelessId"]
    );
}

#[test]
fn a_payload_cannot_set_what_the_broker_assigns() {
    let broker = TestBroker::start();
    broker.builds_on("main", "web 1");
    for key in ["id", "at", "publisher"] {
        let question =
            json!({"versions": [{"application": "web", "version": "1"}], "environment": "test"});
        broker
            .post("/api/decisions", json!({"question": question, "action": "question", key: "x"}))
            .is(400);
    }
}

#[test]
fn any_deployment_leaves_a_record_that_outlives_it_and_can_be_checked_offline() {
    let broker = TestBroker::start();
    two_that_clash(&broker, "web", "orders");
    broker.matrix("web 2", "production");
    broker.deploys("orders 2", "production").deploys("web 2", "production");
    broker.delete("/pacticipants/web").is(204);
    let project = broker.project();
    let listed = project.run("decision list -a web -o json").json();
    assert_eq!(listed.as_array().unwrap().len(), 2, "asking is not a decision");
    let saved = project.run(&format!("decision show {}", listed[0]["id"].as_str().unwrap())).json();
    assert_eq!(saved["record"]["live"], json!([{"application": "orders", "version": "2"}]));
    drop(broker);

    project
        .write("decision.json", &saved)
        .run("decision check decision.json")
        .exits(0)
        .says("says no");
    let mut forged = saved.clone();
    forged["record"]["verdict"] = json!("yes");
    project
        .write("decision.json", &forged)
        .run("decision check decision.json")
        .exits(1)
        .says("the evidence says no");
    forged["record"]["pairs"] = json!([]);
    project
        .write("decision.json", &forged)
        .run("decision check decision.json")
        .exits(1)
        .says("id is");
}

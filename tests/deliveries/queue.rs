use std::collections::HashSet;

use chrono::{DateTime, Utc};

use super::{Listener, broker, broker_with, webhook};

#[test]
fn a_delivery_arrives_although_the_broker_is_killed_before_it() {
    let (mut broker, listener) = (broker_with(&["--webhook-timeout", "2"]), Listener::start());
    broker.creates_webhook(webhook(&listener, &["contract_published"]));
    broker.publishes("web 1", "api", "/a");
    let in_flight = listener.holds();
    broker.publishes("web 2", "api", "/a");
    broker.crash_and_restart();

    let [again, queued] = [(); 2].map(|()| listener.answers(200));
    assert_eq!(again.headers["webhook-id"], in_flight.headers["webhook-id"]);
    assert_eq!(
        [again.body, queued.body],
        ["contract_published web 1 ", "contract_published web 2 "]
    );
}

#[test]
fn replicas_send_each_delivery_once() {
    let (broker, listener) = (broker(), Listener::start());
    let replicas = [broker.replica(), broker.replica()];
    for _ in 0..3 {
        broker.creates_webhook(webhook(&listener, &["contract_published"]));
    }
    let mut ids = HashSet::new();
    for round in 0..6 {
        for (index, replica) in replicas.iter().enumerate() {
            replica.publishes(&format!("web {round}.{index}"), "api", "/a");
        }
        ids.extend((0..6).map(|_| listener.answers(200).headers["webhook-id"].clone()));
    }
    broker.gets_when("/api/deliveries?state=delivered", |all| all.as_array().unwrap().len() == 36);
    assert_eq!(ids.len(), 36);
    assert!(listener.was_not_called());
}

#[test]
fn a_delivery_is_retried_then_given_up_and_can_be_sent_again() {
    let (broker, listener) = (broker(), Listener::start());
    broker.creates_webhook(webhook(&listener, &["contract_published"]));
    broker.publishes("web 1", "api", "/a");
    let bodies = [500, 404, 503].map(|status| listener.answers(status).body);
    let failed = broker.delivery_when("failed");
    assert_eq!(failed["attempts"], 3);

    let (project, uuid) = (broker.project(), failed["uuid"].as_str().unwrap());
    project.run("list-deliveries --state failed").exits(0).says(uuid).says("web 1, api");
    project.run(&format!("describe-delivery --uuid {uuid}")).exits(0).says("the answer was 404");
    assert!(broker.get(&format!("/triggered-webhooks/{uuid}/logs")).text.contains("Attempt 3"));
    project.run(&format!("redeliver --uuid {uuid}")).exits(0);
    assert_eq!(listener.answers(200).body, bodies[0]);
    assert_eq!(broker.delivery_when("delivered")["isManual"], true);
}

#[test]
fn a_receiver_that_asks_for_time_gets_it_and_holds_up_no_other() {
    let (broker, slow, quick) = (broker(), Listener::start(), Listener::start());
    broker.creates_webhook(webhook(&slow, &["contract_content_changed"]));
    broker.creates_webhook(webhook(&quick, &["contract_published"]));
    broker.publishes("web 1", "api", "/a");
    let held = slow.holds();
    quick.answers(200);
    held.answer(429, &["retry-after: 600"], "");
    let next = broker.delivery_when("retrying")["nextAttemptAt"].take();
    let next: DateTime<Utc> = next.as_str().unwrap().parse().unwrap();
    assert!((next - Utc::now()).num_seconds() > 500);
}

#[test]
fn outstanding_verifications_are_listed_and_triggered_again() {
    let (broker, listener) = (broker(), Listener::start());
    let (project, list) = (broker.project(), "list-outstanding-verifications --provider api");
    broker.builds_on("main", "api 1").publishes("web 1", "api", "/a");
    project.run("trigger-verifications").exits(1).says("no-webhook");
    broker.creates_webhook(webhook(&listener, &["contract_requiring_verification_published"]));
    project.run(list).exits(0).says("latest from main branch").says("not-triggered");

    project.run("trigger-verifications --consumer web").exits(0).says("  triggered");
    let bodies = [500; 3].map(|status| listener.answers(status).body);
    assert_eq!(bodies[0], "contract_requiring_verification_published web 1 1");
    project.run(list).exits(0).says("trigger-failed");
    broker.fails("api 1", "web 1");
    project.run(list).exits(0).says("No verification is outstanding.");
    project.run("list-outstanding-verifications --provider apj").exits(2).says("`api`");
}

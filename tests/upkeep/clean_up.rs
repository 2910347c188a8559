use std::{sync::Barrier, thread};

use serde_json::json;

use super::harshest;
use crate::support::{TestBroker, pact};

fn with_versions(count: usize) -> TestBroker {
    let broker = TestBroker::start();
    for number in 1..=count {
        broker.publishes(&format!("web {number}"), "api", &format!("/{number}"));
    }
    broker
}

#[test]
fn what_is_live_or_at_a_head_stays_and_the_rest_goes_as_previewed() {
    let broker = with_versions(8);
    broker.deploys("web 1", "test").deploys("web 2", "test").releases("web 3", "production");
    broker.builds_on("feature", "web 4");
    broker.put("/pacticipants/web/versions/5/tags/prod", json!({})).ok();
    let decisions = broker.get("/api/decisions").ok();

    let preview = broker.post("/api/clean-up/preview", harshest()).ok();
    assert_eq!(preview["versions"], json!({"web": ["1", "6", "7"]}));
    broker.get("/pacticipants/web/versions/1").ok();
    let removal = broker.cleans_up();
    assert_eq!((&removal["versions"], &removal["contents"]), (&preview["versions"], &json!(3)));
    broker.get("/pacticipants/web/versions/1").is(404);
    assert_eq!(broker.get("/api/decisions").ok(), decisions);

    let audit = broker.get("/api/audit").ok();
    assert!(audit.to_string().contains("removed versions of web: 1"), "{audit}");
    assert_eq!(broker.cleans_up()["versions"], json!({}));
    assert_eq!(broker.get("/api/audit").ok(), audit);
}

#[test]
fn the_rules_keep_the_young_and_the_newest_and_a_run_stops_at_its_limit() {
    let broker = with_versions(5);
    broker.builds_on("feature", "web 6").builds_on("feature", "web 7");
    let clean = |rules| broker.post("/api/clean-up", rules);
    assert_eq!(clean(json!({"keepLatest": 1})).ok()["versions"], json!({}));
    let first = clean(json!({"keepDays": 0, "keepLatest": 2, "limit": 2})).ok();
    assert_eq!(
        (&first["versions"]["web"], &first["reachedLimit"]),
        (&json!(["1", "2"]), &json!(true))
    );
    assert_eq!(
        clean(json!({"keepDays": 0, "keepLatest": 2})).ok()["versions"]["web"],
        json!(["3"])
    );
    for bad in [json!({"keepLatest": 0}), json!({"keepDays": -1}), json!({"preview": true})] {
        clean(bad).is(400);
    }
}

#[test]
fn the_first_pass_and_the_latest_result_of_a_standing_contract_stay() {
    let broker = with_versions(1);
    for version in ["api 1", "api 2", "api 3"] {
        broker.builds_on("main", version).passes(version, "web 1");
    }
    broker.builds_on("main", "api 4");
    assert_eq!(broker.cleans_up()["versions"], json!({"api": ["2"]}));
}

#[test]
fn documents_go_but_a_failure_outlives_its_contract() {
    let broker = with_versions(2);
    broker.describes("api", "1", "/old").describes("api", "2", "/1").deploys("api 2", "test");
    broker.fails("api 2", "web 1");
    let removal = broker.cleans_up();
    assert_eq!(removal["versions"], json!({"api": ["1"], "web": ["1"]}));
    assert_eq!((&removal["contents"], &removal["documents"]), (&json!(0), &json!(1)));
    broker.publishes_on("main", "web 3", &[pact("web", "api", &["/1"])]);
    assert_eq!(broker.can_deploy("web 3", "test"), Some(false));
}

#[test]
fn fixtures_that_a_profile_requires_stay() {
    let broker = TestBroker::start();
    broker.profiles("api", 1).profiles("api", 2).builds_on("main", "api 1");
    let set = json!({"consumer": "app", "provider": "api", "interactions": [
        {"description": "other", "request": {"method": "GET", "path": "/"}, "response": {"status": 200}},
    ]});
    broker.project().write("fixtures/app.json", set).run("publish -a 3 --branch main").exits(0);
    assert_eq!(broker.cleans_up()["versions"], json!({"app": ["1"]}));
    assert_eq!(broker.can_deploy("api 1", "production"), None);
}

#[test]
fn replicas_take_turns() {
    let broker = with_versions(30);
    let (replicas, start) = ([&broker, &broker.replica()], &Barrier::new(8));
    let replies = thread::scope(|scope| {
        let runs = Vec::from_iter((0..8).map(|index| {
            scope.spawn(move || {
                start.wait();
                replicas[index % 2].post("/api/clean-up", harshest())
            })
        }));
        Vec::from_iter(runs.into_iter().map(|run| run.join().unwrap()))
    });
    let (refused, ran): (Vec<_>, Vec<_>) = replies.iter().partition(|reply| reply.status == 409);
    assert!(refused[0].text.contains("Another clean-up is running"));
    let removed =
        ran.iter().filter_map(|reply| Some(reply.ok()["versions"]["web"].as_array()?.len()));
    assert_eq!(Vec::from_iter(removed), [29]);
}

#[test]
fn the_command_only_previews_until_it_is_told_to_apply() {
    let broker = with_versions(3);
    let run = |arguments: &str| {
        let mut command = TestBroker::command();
        command.args([
            "clean-up",
            "--database",
            &broker.database,
            "--keep-days=0",
            "--keep-latest=1",
        ]);
        String::from_utf8(command.args(arguments.split_whitespace()).output().unwrap().stdout)
            .unwrap()
    };
    assert!(run("").starts_with("web: 2 versions\nWould remove 2 versions."));
    assert!(run("--json").contains(r#"{"web":["1","2"]}"#));
    assert!(run("--apply").contains("Removed 2 versions, 2 unused contracts"));
    assert_eq!(broker.get("/api/audit").ok()[0]["caller"], "operator");
}

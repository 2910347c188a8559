//! Profiles, tied to the gate.

use serde_json::{Value, json};

use super::{edit, provider, sample_for};
use crate::support::{Project, TestBroker};

const ANDROID: &str = "smart-cart-agent.android.v1";
const FILE: &str = "profiles/smart-cart-agent.android.v1.json";

/// Fixtures for Android, with an interaction for each message and what its answer shows.
fn write_fixtures(project: &Project, with_swap: bool) {
    let cases = [
        ("milk", json!(["action.add.v1", "attachment.item-list.v1"])),
        ("recipe", if with_swap { json!("action.swap-recipe.v1") } else { json!([]) }),
    ];
    let interactions = cases.map(|(message, shows)| {
        json!({
            "description": message,
            "request": {"method": "POST", "path": "/chat", "body": {"message": message}},
            "response": {"status": 200},
            "events": {"profile": ANDROID, "shows": shows},
        })
    });
    let set =
        json!({"consumer": "app", "provider": "smart-cart-agent", "interactions": interactions});
    project.write("fixtures/app.json", set);
}

fn verify(url: &str, version: u8) -> String {
    let publish = format!("--publish --provider-version {version}");
    format!("verify --provider smart-cart-agent --provider-url {url} {publish}")
}

fn capabilities(broker: &TestBroker) -> Vec<Value> {
    let found = broker.get("/api/resolve?surface=smart-cart-agent&platform=android&version=9");
    found.is(200)["capabilities"].as_array().unwrap().clone()
}

#[test]
fn the_fixtures_that_enabled_a_profile_gate_its_provider_until_it_is_retired() {
    let broker = TestBroker::start();
    let project = sample_for(&broker);
    write_fixtures(&project, false);
    project.run("publish -a 1 --branch feature").exits(0).says("android.v1: enabled");
    broker.builds_on("main", "smart-cart-agent 1");
    assert_eq!(broker.can_deploy("smart-cart-agent 1", "production"), None);
    project.run(&verify(&provider(None), 1)).exits(1).says("lacks `action.swap-recipe.v2`");
    assert_eq!(broker.can_deploy("smart-cart-agent 1", "production"), Some(false));
    project.run(&verify(&provider(Some(&broker)), 2)).exits(0);
    assert_eq!(broker.can_deploy("smart-cart-agent 2", "production"), Some(true));

    let pair = "/integrations/provider/smart-cart-agent/consumer/app";
    for path in ["/pacticipants/app/versions/1", "/pacticipants/app", pair, "/integrations"] {
        assert!(broker.delete(path).is(409).to_string().contains(ANDROID), "{path}");
    }
    edit(&project, FILE, r#""active""#, r#""retired""#);
    project.run("publish profiles").exits(0);
    assert_eq!(broker.can_deploy("smart-cart-agent 1", "production"), Some(true));
    broker.delete("/pacticipants/app/versions/1").ok();
}

#[test]
fn a_profile_waits_for_the_latest_result_of_every_version_in_production() {
    let broker = TestBroker::start();
    let (project, good, bad) = (sample_for(&broker), provider(Some(&broker)), provider(None));
    broker.releases("smart-cart-agent 1", "production").deploys("smart-cart-agent 2", "production");
    broker.deploys("smart-cart-agent 3", "test");
    write_fixtures(&project, false);
    project.run("publish -a 1 --branch main").exits(0).says("has not verified");
    project.run(&verify(&good, 1)).exits(0);
    project.run(&verify(&bad, 1)).exits(0);
    project.run(&verify(&good, 2)).exits(0);
    project.run(&format!("registry show {ANDROID}")).exits(0).says("1, live in production, failed");
    assert_eq!(broker.can_deploy("smart-cart-agent 1", "production"), Some(true));
    assert!(capabilities(&broker).is_empty());
    project.run(&verify(&good, 1)).exits(0);
    assert_eq!(capabilities(&broker).len(), 2);
}

#[test]
fn a_widened_profile_keeps_its_capabilities_until_a_deployment_completes_the_evidence() {
    let broker = TestBroker::start();
    let (project, url) = (sample_for(&broker), provider(Some(&broker)));
    write_fixtures(&project, false);
    project.run("publish -a 1 --branch one").exits(0);
    broker.deploys("smart-cart-agent 1", "production");
    edit(&project, FILE, r#""action.add.v1""#, r#""action.add.v1", "action.swap-recipe.v1""#);
    let run = project.run("publish -a 2 --branch two -o json");
    assert_eq!(run.exits(0).json()["contracts"][0]["change"], "new_content");
    run.says("no fixture for this revision shows `action.swap-recipe.v1`");
    write_fixtures(&project, true);
    project.run("publish -a 3 --branch three").exits(0);
    project.run(&verify(&url, 2)).exits(0);
    assert_eq!(capabilities(&broker).len(), 2);
    broker.deploys("smart-cart-agent 2", "production");
    assert_eq!(capabilities(&broker).len(), 3);
    project.run(&verify(&url, 3)).exits(0);
    assert_eq!(broker.can_deploy("smart-cart-agent 3", "production"), Some(true));
}

#[test]
fn a_required_shard_gives_way_to_the_merged_set() {
    let broker = TestBroker::start();
    let project = sample_for(&broker);
    write_fixtures(&project, false);
    project.run("publish -a 1").exits(0);
    let more =
        json!([{"description": "more", "request": {"path": "/"}, "response": {"status": 404}}]);
    let shard = json!({"consumer": "app", "provider": "smart-cart-agent", "interactions": more});
    let run = project.write("shard.json", shard).run("publish shard.json -a 1 --merge -o json");
    let entry = broker.get(&format!("/api/registry/entries/{ANDROID}")).is(200);
    assert_eq!(entry["required"][0]["digest"], run.exits(0).json()["contracts"][0]["digest"]);
}

#[test]
fn mistakes_about_a_profile_are_found_at_their_place() {
    let broker = TestBroker::start();
    let project = sample_for(&broker);
    for (old, new, message) in [
        ("android.v1", "android.v7", "events.profile: the registry has no profile"),
        ("action.add.v1", "action.add.v2", "events.shows: `smart-cart-agent.android.v1` lacks"),
        (r#""shows""#, r#""at": "$.events", "shows""#, "is not a JSON Pointer"),
        (r#""smart-cart-agent""#, r#""other""#, "is for the provider smart-cart-agent"),
    ] {
        write_fixtures(&project, false);
        edit(&project, "fixtures/app.json", old, new);
        project.run("publish -a 1").exits(2).says(message);
    }
}

#[test]
fn a_plan_cannot_deploy_a_profile_s_fixtures_away() {
    let broker = TestBroker::start();
    let project = sample_for(&broker);
    write_fixtures(&project, false);
    project.run("publish -a 1").exits(0);
    broker
        .deploys("app 1", "production")
        .builds_on("main", "app 2")
        .builds_on("main", "smart-cart-agent 2");
    let plan = project.run("plan -a app -e 2 -a smart-cart-agent -e 2 --to-environment production");
    plan.exits(1)
        .says("Blocked: smart-cart-agent 2")
        .says("has not verified the fixture set of app 1");
}

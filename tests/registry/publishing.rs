//! Schemas and profiles on their way into the broker.

use serde_json::{Value, json};

use super::{edit, sample_for};
use crate::support::{TestBroker, pact};

fn fixtures(schema: &str) -> Value {
    let response = json!({"status": 200, "schema": schema});
    json!({"consumer": "web", "provider": "smart-cart-agent", "interactions": [
        {"description": "it", "request": {"path": "/"}, "response": response},
    ]})
}

#[test]
fn a_dry_run_stores_nothing_and_a_second_publication_changes_nothing() {
    let broker = TestBroker::start();
    let project = sample_for(&broker);
    project.write("pacts/web.json", pact("web", "carts", &["/"]));
    project.run("publish -a 1 --dry-run").exits(0).says("action.add.v1: new");
    assert_eq!(broker.get("/api/registry").is(200), json!({"schemas": {}, "profiles": {}}));
    broker.get("/pacticipants/web").is(404);
    project.run("publish -a 1").exits(0).says("no fixture for this revision shows `action.add.v1`");
    assert_eq!(project.run("publish -a 1 -o json").exits(0).json()["changes"], json!([]));
}

#[test]
fn a_refusal_of_either_part_publishes_neither() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "carts", "/old");
    let project = sample_for(&broker);
    project.write("pacts/web.json", pact("web", "carts", &["/new"]));
    project.run("publish -a 1").exits(1).says("already published");
    broker.get("/api/registry/entries/action.add.v1").is(404);

    edit(&project, "profiles/order-help.web.v1.json", "order-status.v1", "order-status.v2");
    for flag in ["--dry-run", ""] {
        project.run(&format!("publish -a 2 {flag}")).exits(1).says("order-help.web.v1.json");
    }
    broker.get("/pacticipants/web/versions/2").is(404);
}

#[test]
fn the_faults_of_all_files_are_reported_at_once() {
    let broker = TestBroker::start();
    let project = sample_for(&broker);
    project.write("schemas/bad.v1.json", "{").write("profiles/bad.json", "{}");
    project.write("pacts/bad.json", r#"{"consumer": {}}"#).write("fixtures/bad.yaml", "a: b");
    let run = project.run("publish -a 1");
    for file in ["schemas/bad.v1.json", "profiles/bad.json", "pacts/bad.json", "fixtures/bad.yaml"]
    {
        run.exits(2).says(file);
    }
}

#[test]
fn the_official_clients_flags_and_patterns_work() {
    let broker = TestBroker::start();
    let project = broker.project();
    project.write("out/a/web.json", pact("web", "carts", &["/"]));
    project.run("publish out/**/*.json -a 1 -t one two --validate --strict -r --merge").exits(0);
    broker.get("/pacticipants/web/versions/1/tags/two").is(200);
}

#[test]
fn fixtures_name_schemas_that_are_nearby_or_known_only_to_the_broker() {
    let broker = TestBroker::start();
    sample_for(&broker).run("publish").exits(0);
    let project = broker.project();
    project.write("fixtures/web.json", fixtures("action.add.v1"));
    let digest = &project.run("publish -a 1 -o json").exits(0).json()["contracts"][0]["digest"];
    let direct = json!({"version": "2", "fixtures": [fixtures("action.add.v1")]});
    assert_eq!(&broker.post("/api/publications", direct).is(200)["contracts"][0]["digest"], digest);

    project.write("app/fixtures/web.json", fixtures("own.v1"));
    project.run("publish app/fixtures -a 3").exits(2).says("app/fixtures/web.json");
    project.write("app/schemas/own.v1.json", "{}").run("publish app/fixtures -a 3").exits(0);
    broker.get("/api/registry/entries/own.v1").is(404);
}

#[test]
fn a_breaking_revision_is_refused_with_its_witness_and_its_victims() {
    let broker = TestBroker::start();
    let project = sample_for(&broker);
    project.write("fixtures/web.json", fixtures("action.add.v1")).run("publish -a 1").exits(0);
    broker.deploys("web 1", "production");
    edit(&project, "schemas/common.money.v1.json", r#""integer""#, r#""number""#);
    let run = project.run("publish schemas");
    run.exits(1).says("witness: {").says("web 1 in production").says("`common.money.v2`");
    run.says("the profile `smart-cart-agent.ios.v1`");
}

#[test]
fn a_field_cannot_come_back_as_another_type_while_its_first_revision_is_in_use() {
    let broker = TestBroker::start();
    let project = broker.project();
    let publish = |properties: Value| {
        project.write("schemas/a.v1.json", json!({"type": "object", "properties": properties}));
        project.run("publish schemas")
    };
    publish(json!({"x": {"type": "string"}})).exits(0);
    project.write("fixtures/web.json", fixtures("a.v1")).run("publish fixtures -a 1").exits(0);
    broker.deploys("web 1", "production");
    publish(json!({})).exits(0);
    publish(json!({"x": {"type": "integer"}})).exits(1).says("web 1 in production");
    project.run("publish fixtures -a 2").exits(0);
    broker.deploys("web 2", "production");
    publish(json!({"x": {"type": "integer"}})).exits(0);
    let entry = broker.get("/api/registry/entries/a.v1").is(200);
    assert_eq!(entry["revisions"].as_array().unwrap().len(), 3);
}

#[test]
fn past_the_sunset_only_a_version_that_has_been_there_can_be_deployed() {
    let broker = TestBroker::start();
    let project = broker.project();
    project.write("schemas/a.v1.json", "{}").write("fixtures/web.json", fixtures("a.v1"));
    project.run("publish -a 1").exits(0);
    broker.deploys("web 1", "production");
    let can_deploy = |version: &str| {
        let others = "--to-environment production --ignore smart-cart-agent";
        project.run(&format!("can-i-deploy --pacticipant web --version {version} {others}"))
    };
    project.write("schemas/a.v1.json", json!({"x-registry": {"status": "deprecated"}}));
    project.run("publish -a 2").exits(0).says("warning: `a.v1` is deprecated");
    can_deploy("2").exits(0).says("`a.v1` is deprecated");

    let past = json!({"x-registry": {"status": "deprecated", "sunset": "2020-01-01"}});
    project.write("schemas/a.v1.json", past).run("publish schemas").exits(0);
    can_deploy("2").exits(1).says("no new consumer version");
    can_deploy("1").exits(0);
    broker.put("/pacticipants/web/versions/2/tags/next", json!({})).ok();
    let all_tagged = "q[][pacticipant]=web&q[][tag]=next&ignore[][pacticipant]=smart-cart-agent";
    let answer = broker.get(&format!("/matrix?{all_tagged}&environment=production")).ok();
    assert_eq!(answer["summary"]["deployable"], false);

    project.write("schemas/a.v1.json", json!({"x-registry": {"status": "retired"}}));
    project.run("publish schemas").exits(1).says("web 1, live in production, depends on it");
    project.run("publish schemas --override a.v1 --reason unused").exits(0);
    project.run("registry show a.v1").exits(0).says("rules overridden: unused");
}

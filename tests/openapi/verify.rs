use serde_json::json;

use super::document;
use crate::support::{Project, TestBroker, pact};

const VERIFY: &str = "verify --provider carts --openapi openapi.json";

#[test]
fn verify_checks_files_and_writes_the_usual_reports() {
    let project = Project::new();
    project.write("openapi.json", document(&["/a"]));
    project.write("pacts/web.json", pact("web", "carts", &["/a", "/b"]));
    project.run(&format!("{VERIFY} pacts --junit out.xml")).exits(1).says("[path-unknown]");
    assert!(std::fs::read_to_string(project.path("out.xml")).unwrap().contains("<failure"));
    project.run(&format!("{VERIFY} pacts --filter-description /a")).exits(0);
    project.run(&format!("{VERIFY} pacts --filter-description /c")).exits(1);
    project
        .run("verify --provider cart --openapi openapi.json pacts")
        .exits(1)
        .says("no contracts");
}

#[test]
fn verify_checks_the_brokers_contracts_and_publishes_only_the_document() {
    let broker = TestBroker::start();
    let project = broker.project();
    let interaction = json!({"description": "b", "request": {"method": "GET", "path": "/b"}, "response": {"status": 200}});
    project.write(
        "fixtures/web.json",
        json!({"consumer": "web", "provider": "carts", "interactions": [interaction]}),
    );
    project
        .write("pacts/web.json", pact("web", "carts", &["/a"]))
        .write("openapi.json", document(&["/a", "/b"]));
    project.run(&format!("{VERIFY} pacts fixtures")).exits(0).says("2 passed");
    project.run("publish -a 1 --branch main").exits(0);
    broker.deploys("web 1", "production");

    project.run(&format!("{VERIFY} --publish --provider-version 1")).exits(0).says("2 passed");
    assert_eq!(broker.can_deploy("carts 1", "production"), None);
    broker.documents("1", document(&["/a", "/b"]), Some(true)).ok();
    let question = json!({"versions": [{"application": "carts", "version": "1"}], "environment": "production"});
    let answer = broker.post("/api/gate", question).ok();
    assert_eq!(answer["verdict"], "yes");
    for index in 0..2 {
        assert_eq!(answer["pairs"][index]["pair"]["evidence"]["run"]["method"], "static");
    }
}

//! What `--openapi` has in common with a live run.

use super::*;

const VERIFY: &str = "verify --provider shop --openapi openapi.json";

/// The document has no operation, so the interaction fails.
fn project(is_pending: bool) -> Project {
    let mut interaction = expects_ok("GET /a");
    interaction["type"] = json!("Synchronous/HTTP");
    interaction["pending"] = json!(is_pending);
    let info = json!({"title": "Shop", "version": "1"});
    let project = Project::new();
    project.write("openapi.json", json!({"openapi": "3.1.0", "info": info, "paths": {}}));
    project.write("pact.json", pact("4.0", json!([interaction])));
    project
}

#[test]
fn a_pending_interaction_does_not_block() {
    project(true).run(&format!("{VERIFY} pact.json")).exits(0).says("failed, but pending");
}

#[test]
fn a_failure_can_be_rerun_and_no_secret_of_the_provider_is_needed() {
    let project = project(false);
    project.write("contract.toml", "header = ['Authorization: ${UNSET}']");
    let run = project.run(&format!("{VERIFY} pact.json"));
    let (_, rerun) = run.exits(1).stdout.split_once("rerun: contract-cli ").unwrap();
    project.run(rerun.lines().next().unwrap()).exits(1).says("[path-unknown]");
}

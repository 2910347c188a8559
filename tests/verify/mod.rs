//! `contract-cli verify`, against providers that the tests script.

mod broker;
mod docs;
mod fixtures;
mod openapi;
mod order;
mod pacts;
mod provider;
mod readme;
mod reports;
mod scenarios;
mod settings;
mod uncommitted;

use serde_json::{Value, json};

use self::provider::{Answer, Provider};
use crate::support::Project;

/// A pact with the provider `shop`.
fn pact(specification: &str, interactions: Value) -> Value {
    json!({
        "consumer": {"name": "web"},
        "provider": {"name": "shop"},
        "interactions": interactions,
        "metadata": {"pactSpecification": {"version": specification}},
    })
}

/// An interaction that expects 200, from `GET /path` or `GET /path given state`.
fn expects_ok(call: &str) -> Value {
    let words = Vec::from_iter(call.split(' '));
    let states = Vec::from_iter(words.get(3).map(|name| json!({"name": name})));
    let request = json!({"method": words[0], "path": words[1]});
    json!({"description": call, "providerStates": states, "request": request, "response": {"status": 200}})
}

/// A project whose `set.yaml` is a fixture set with the provider `shop`.
fn with_fixtures(yaml: &str) -> Project {
    let project = Project::new();
    project.write("set.yaml", format!("consumer: web\nprovider: shop\n{yaml}"));
    project
}

mod commands;
mod evidence;
mod usage;
mod verify;

use serde_json::{Value, json};

use crate::support::{Reply, TestBroker};

/// A document with one operation for each path.
fn document(paths: &[&str]) -> Value {
    let item = json!({"get": {"responses": {"200": {"description": "Found"}}}});
    let paths = serde_json::Map::from_iter(paths.iter().map(|it| (it.to_string(), item.clone())));
    json!({"openapi": "3.1.0", "info": {"title": "Carts", "version": "1"}, "paths": paths})
}

impl TestBroker {
    /// Publishes a document for a version of `carts`, with the outcome of its own tests.
    fn documents(&self, number: &str, document: impl ToString, tests: Option<bool>) -> Reply {
        let tests = tests.map(|success| json!({"success": success}));
        let body = json!({"document": document.to_string(), "tests": tests, "branch": "main"});
        self.put(&format!("/api/providers/carts/versions/{number}/openapi"), body)
    }
}

#[test]
fn the_manuals_examples_print_what_it_shows() {
    let broker = TestBroker::start();
    let project = broker.project();
    project.follow("docs/openapi.md");
    project.follow("docs/usage.md");
}

//! Clean-up, renaming and merging.

mod clean_up;
mod merging;
mod properties;
mod reference;

use serde_json::{Value, json};

use crate::support::{Reply, TestBroker};

/// Rules that keep nothing of their own accord.
fn harshest() -> Value {
    json!({"keepDays": 0, "keepLatest": 1})
}

impl TestBroker {
    fn cleans_up(&self) -> Value {
        self.post("/api/clean-up", harshest()).ok()
    }

    fn moves(&self, how: &str, from: &str, to: &str) -> Reply {
        self.post(&format!("/api/applications/{from}/{how}"), json!({"name": to}))
    }

    /// Publishes an OpenAPI document with one path, and passing tests.
    fn describes(&self, provider: &str, number: &str, path: &str) -> &Self {
        let paths = json!({path: {"get": {"responses": {"200": {"description": "Found"}}}}});
        let info = json!({"title": "Carts", "version": "1"});
        let document = json!({"openapi": "3.1.0", "info": info, "paths": paths}).to_string();
        let body = json!({"document": document, "tests": {"success": true}, "branch": "main"});
        self.put(&format!("/api/providers/{provider}/versions/{number}/openapi"), body).ok();
        self
    }

    /// Publishes a profile for a provider, and fixtures for it as a version of `app`.
    pub fn profiles(&self, provider: &str, number: u8) -> &Self {
        let profile = json!({
            "provider": provider, "surface": "chat", "platform": "ios", "min_version": "1.0.0",
            "capabilities": ["action.add.v1"], "status": "active",
        });
        let interaction = json!({
            "description": "a chat",
            "request": {"method": "POST", "path": "/chat"},
            "response": {"status": 200},
            "events": {"profile": "chat.ios.v1", "shows": "action.add.v1"},
        });
        let set = json!({"consumer": "app", "provider": provider, "interactions": [interaction]});
        let project = self.project();
        project.write("schemas/action.add.v1.json", json!({"type": "object"}));
        project.write("profiles/chat.ios.v1.json", profile).write("fixtures/app.json", set);
        project.run(&format!("publish -a {number} --branch main")).exits(0);
        self
    }
}

//! GitHub, GitLab and Bitbucket, as far as statuses go, with the rules that each enforces.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::listener::{Listener, Request};
use crate::support::TestBroker;

pub const TOKEN: &str = "the-hosts-token";

pub struct CodeHost {
    pub listener: Listener,
    kind: &'static str,
    /// The states that it has accepted for each commit, in order.
    pub history: HashMap<String, Vec<String>>,
    /// The last status that it accepted.
    pub last: Value,
}

impl CodeHost {
    pub fn start(kind: &'static str) -> Self {
        Self { listener: Listener::start(), kind, history: HashMap::new(), last: Value::Null }
    }

    /// Makes `shop/site` here the application's repository.
    pub fn hosts(&self, broker: &TestBroker, application: &str, mut settings: Value) {
        broker.stores_secret("token", TOKEN);
        settings["url"] = format!("{}/shop/site.git", self.listener.url).into();
        (settings["kind"], settings["secret"]) = (self.kind.into(), "token".into());
        if self.kind == "bitbucket" {
            settings["apiUrl"] = format!("{}/2.0", self.listener.url).into();
        }
        broker.put(&format!("/api/applications/{application}/repository"), settings).ok();
    }

    /// Serves requests until the commit shows the state.
    #[track_caller]
    pub fn shows(&mut self, sha: &str, state: &str) -> &Value {
        while self.history.get(sha).and_then(|all| all.last()).is_none_or(|last| last != state) {
            let request = self.listener.holds();
            assert_eq!(self.serve(request), 201);
        }
        &self.last
    }

    /// Answers as the host would, and gives the status of that answer.
    pub fn serve(&mut self, request: Request) -> u16 {
        let (status, message) = match self.accept(&request) {
            Ok(()) => (201, "created"),
            Err(refusal) => refusal,
        };
        eprintln!("{} {}: {message}", request.target, request.body);
        request.answer(status, &[], &json!({"message": message}).to_string());
        status
    }

    fn accept(&mut self, request: &Request) -> Result<(), (u16, &'static str)> {
        let require = |holds: bool, status, message| holds.then_some(()).ok_or((status, message));
        let (before, after) = match self.kind {
            "github" => ("/api/v3/repos/shop/site/statuses/", ""),
            "gitlab" => ("/api/v4/projects/shop%2Fsite/statuses/", ""),
            "bitbucket" => ("/2.0/repositories/shop/site/commit/", "/statuses/build"),
            _ => ("/rest/api/latest/projects/shop/repos/site/commits/", "/builds"),
        };
        let sha = request.target.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
        let sha = sha.filter(|sha| sha.len() == 40 && request.method == "POST");
        let history = self.history.entry(sha.ok_or((404, "not found"))?.to_owned()).or_default();
        require(request.headers["authorization"] == format!("Bearer {TOKEN}"), 401, "bad token")?;
        require(request.headers["content-type"] == "application/json", 415, "not JSON")?;
        let body = request.json();
        let text = |key: &str| body[key].as_str().unwrap_or_default();
        let fits = |key, most| text(key).chars().count() <= most;
        let state = text("state");
        match self.kind {
            "github" => {
                let is_narrow = |key| text(key).chars().all(|c| c.len_utf8() < 4);
                require(request.headers.contains_key("user-agent"), 403, "no user agent")?;
                require(["error", "failure", "pending", "success"].contains(&state), 422, "state")?;
                require(fits("description", 140), 422, "description too long")?;
                require(is_narrow("description") && is_narrow("context"), 422, "4-byte Unicode")?;
            }
            "gitlab" => {
                let states = ["pending", "running", "success", "failed", "canceled", "skipped"];
                let is_repeated =
                    state == "pending" && history.last().is_some_and(|it| it == state);
                require(states.contains(&state), 400, "state does not have a valid value")?;
                require(fits("description", 255) && fits("target_url", 255), 400, "too long")?;
                require(!is_repeated, 400, "Cannot transition status via :enqueue from :pending")?;
            }
            _ => {
                require(["INPROGRESS", "SUCCESSFUL", "FAILED"].contains(&state), 400, "state")?;
                require(!text("key").is_empty() && fits("key", 40), 400, "key too long")?;
                require(text("url").starts_with("http"), 400, "url is required")?;
                require(fits("url", 450), 400, "url too long")?;
            }
        }
        history.push(state.to_owned());
        self.last = body;
        Ok(())
    }
}

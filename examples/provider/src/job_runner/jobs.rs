//! The jobs, and the events that tell of them. Events go out before the answer to their request.

use std::{
    collections::HashMap,
    sync::mpsc::{Receiver, Sender, channel},
};

use chrono::Utc;
use serde_json::{Value, json};

use super::{Fault::*, Options};

pub struct Runner {
    options: Options,
    /// Each client's token, with its listeners.
    clients: HashMap<String, Vec<Sender<Value>>>,
    jobs: Vec<Job>,
}

struct Job {
    owner: String,
    state: &'static str,
}

impl Runner {
    pub fn new(options: Options) -> Self {
        Self { options, clients: HashMap::new(), jobs: Vec::new() }
    }

    pub fn listen(&mut self, token: &str) -> Option<Receiver<Value>> {
        if self.has(OpenDoor) {
            self.clients.entry(token.to_owned()).or_default();
        }
        let (sender, receiver) = channel();
        self.clients.get_mut(token)?.push(sender);
        Some(receiver)
    }

    pub fn answer(&mut self, line: &str, token: &str, body: &Value) -> (u16, Value) {
        let parts = Vec::from_iter(line.split('/'));
        let job = parts.get(2).and_then(|id| self.find(token, id));
        match (&parts[..], job) {
            (["GET ", "capabilities"], _) => {
                let able = ["cancel", "approval"].into_iter().filter(|it| self.can(it));
                (200, json!({"capabilities": Vec::from_iter(able)}))
            }
            (["POST ", "clients"], _) => {
                let token = format!("sample-token-{}", self.clients.len());
                self.clients.insert(token.clone(), Vec::new());
                (201, json!({"token": token}))
            }
            _ if !self.clients.contains_key(token) => (401, json!({"error": "register first"})),
            (["POST ", "jobs"], _) => {
                let job = self.start(token, body["task"].as_str().unwrap_or_default());
                (202, json!({"id": id(job), "state": "queued"}))
            }
            (["GET ", "jobs", _], Some(job)) => {
                let state = if self.has(StaleStatus) { "running" } else { self.jobs[job].state };
                (200, json!({"id": id(job), "state": state}))
            }
            (["DELETE ", "jobs", _], Some(job)) if self.can("cancel") => {
                if !matches!(self.jobs[job].state, "running" | "waiting") {
                    return (409, json!({"error": "the job has ended"}));
                } else if !self.has(IgnoresCancel) {
                    self.enter(job, "cancelled", "job.cancelled", json!({}));
                }
                (202, json!({}))
            }
            _ => (404, json!({"error": "there is no such thing"})),
        }
    }

    /// Takes a client's message.
    pub fn hear(&mut self, token: &str, message: &Value) {
        let job = self.find(token, message["job"].as_str().unwrap_or_default());
        let waiting = job.filter(|job| self.jobs[*job].state == "waiting");
        if let Some(job) = waiting.filter(|_| message["type"] == "job.approve") {
            self.resume(job);
        }
    }

    fn start(&mut self, token: &str, task: &str) -> usize {
        let job = self.jobs.len();
        self.jobs.push(Job { owner: token.to_owned(), state: "queued" });
        self.emit(job, "job.queued", json!({"task": task}));
        if self.has(HangsUp) {
            self.clients.insert(token.to_owned(), Vec::new());
        }
        if !self.has(SkipsStart) {
            let kind = if self.has(RenamesEvent) { "job.start" } else { "job.started" };
            self.enter(job, "running", kind, json!({}));
            self.emit(job, "job.progress", json!({"percent": 50}));
        }
        match task {
            "build" => self.succeed(job),
            "watch" => {}
            "deploy" if self.can("approval") => {
                self.enter(job, "waiting", "job.waiting", json!({"question": "Deploy now?"}));
                if self.has(ApprovesItself) {
                    self.resume(job);
                }
            }
            _ => self.enter(job, "failed", "job.failed", json!({"reason": "unknown task"})),
        }
        job
    }

    fn resume(&mut self, job: usize) {
        self.enter(job, "running", "job.resumed", json!({}));
        self.succeed(job);
    }

    fn succeed(&mut self, job: usize) {
        self.jobs[job].state = "succeeded";
        match self.options.fault {
            Some(LosesEnd) => {}
            Some(WrongPayload) => self.emit(job, "job.succeeded", json!({"reason": "none"})),
            fault => {
                let named = if fault == Some(MixesUpJobs) { job.saturating_sub(1) } else { job };
                self.emit(named, "job.succeeded", json!({"output": "ok"}));
            }
        }
        if self.has(TalksAfterEnd) {
            self.emit(job, "job.progress", json!({"percent": 100}));
        }
    }

    fn enter(&mut self, job: usize, state: &'static str, kind: &str, data: Value) {
        self.jobs[job].state = state;
        self.emit(job, kind, data);
    }

    fn emit(&mut self, job: usize, kind: &str, data: Value) {
        let now = Utc::now();
        let at =
            if self.has(BadTimestamp) { now.naive_utc().to_string() } else { now.to_rfc3339() };
        let event = json!({"type": kind, "job": id(job), "at": at, "data": data});
        if let Some(listeners) = self.clients.get_mut(&self.jobs[job].owner) {
            listeners.retain(|listener| listener.send(event.clone()).is_ok());
        }
    }

    fn find(&self, token: &str, id: &str) -> Option<usize> {
        let job: usize = id.strip_prefix("j-")?.parse().ok()?;
        (self.jobs.get(job)?.owner == token).then_some(job)
    }

    fn has(&self, fault: super::Fault) -> bool {
        self.options.fault == Some(fault)
    }

    fn can(&self, capability: &str) -> bool {
        !self.options.without.iter().any(|it| it == capability)
    }
}

fn id(job: usize) -> String {
    format!("j-{job}")
}

//! Moving in from a Pact Broker, and moving a database as a file.

mod again;
mod files;
mod loaded;
mod moving_in;
mod proxy;
mod quirks;

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use self::proxy::Proxy;
use crate::support::{Run, TestBroker, pact, segment};

/// A database that the commands are run on.
struct Target {
    folder: TempDir,
    database: String,
}

impl Target {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { database: TestBroker::new_database(&folder), folder }
    }

    fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self { database: folder.path().join("broker.db").display().to_string(), folder }
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = TestBroker::command();
        command.args(arguments.split_whitespace()).args(["--database", &self.database]);
        command.current_dir(self.folder.path());
        command
    }

    fn run(&self, arguments: &str) -> Run {
        run(self.command(arguments))
    }

    fn import(&self, proxy: &Proxy) -> Run {
        self.run(&format!("import --from {}", proxy.url))
    }

    fn serve(&self) -> TestBroker {
        TestBroker::open(&self.database)
    }
}

fn run(mut command: Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// A short history with some of everything.
fn shop() -> TestBroker {
    let broker = TestBroker::start();
    let staging = json!({"name": "staging", "production": false, "contacts": [{"name": "Ops"}]});
    broker.post("/environments", staging).ok();
    broker.publishes("web 9", "api", "/a").publishes("web 10", "api", "/b");
    broker.publishes_on("feat/ü+x", "web 1.0+b/x", &[pact("web", "api", &["/a"])]);
    broker.publishes("api 2", "web", "/hook").publishes("app 注文 1", "api", "/c");
    broker.builds_on("main", "api 1").passes("api 1", "web 9").fails("api 1", "web 10");
    broker.fails("api 2", "web 9").passes("api 2", "web 9");
    broker.passes("api 2", "web 10").fails("api 2", "web 10").passes("web 9", "api 2");
    let report = json!({"success": true, "buildUrl": "http://ci/7", "testResults": [{"ok": 1}]});
    broker.reports("api 1", "app 注文 1", report);
    broker.deploys("api 2", "production").deploys("api 1", "production");
    broker.deploys("web 9", "production").releases("app 注文 1", "production");
    broker.places("web 10", "deployed", "staging", json!({"applicationInstance": "blue"}));
    // Neither of these may be read as a deployment, or as a misspelling.
    broker.put("/pacticipants/web/versions/10", json!({"tags": [{"name": "production"}]})).ok();
    broker.post("/pacticipants", json!({"name": "WEB", "repositoryUrl": "http://git/w"})).ok();
    broker.put("/pacticipants/web/labels/shop", json!({})).ok();
    broker
}

fn items(broker: &TestBroker, path: &str, name: &str) -> Vec<Value> {
    broker.get(path).ok()["_embedded"][name].as_array().unwrap().clone()
}

fn texts(items: &[Value], key: &str) -> Vec<String> {
    items.iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

/// The gate's answers about each application's newest versions, in their order, everywhere.
fn verdicts(broker: &TestBroker) -> Vec<String> {
    let environments = texts(&items(broker, "/environments", "environments"), "name");
    let mut all = Vec::new();
    for name in texts(&items(broker, "/pacticipants", "pacticipants"), "name") {
        let path = format!("/pacticipants/{}/versions?size=20", segment(&name));
        for number in texts(&items(broker, &path, "versions"), "number") {
            for environment in &environments {
                let summary = &broker.matrix(&format!("{name} {number}"), environment)["summary"];
                let summary = summary.to_string().replace(&broker.url, "");
                all.push(format!("{name} {number} to {environment}: {summary}"));
            }
        }
    }
    all
}

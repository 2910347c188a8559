use std::{
    env,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use reqwest::{
    blocking::{Client, RequestBuilder},
    header::HeaderMap,
};
use serde_json::Value;
use tempfile::TempDir;
use url::{Url, form_urlencoded};
use uuid::Uuid;

use super::Project;

/// Set it to the URL of a PostgreSQL server, and each test runs there in a database of its own.
const POSTGRES: &str = "TEST_POSTGRES_URL";

/// A broker process with an empty database.
pub struct TestBroker {
    pub url: String,
    /// What `--database` was given.
    pub database: String,
    arguments: Vec<String>,
    process: Child,
    http: Client,
    /// Sent with every request.
    token: Option<String>,
    _folder: Option<TempDir>,
}

/// Text as one segment of a path, or one value of a query.
pub fn segment(text: &str) -> String {
    String::from_iter(form_urlencoded::byte_serialize(text.as_bytes())).replace('+', "%20")
}

impl TestBroker {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    pub fn start_with(arguments: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let database = Self::new_database(&folder);
        Self::on(database, arguments.iter().map(ToString::to_string).collect(), Some(folder))
    }

    /// The location of an empty database, in this folder if it is a file.
    pub fn new_database(folder: &TempDir) -> String {
        let name = format!("test_{}", Uuid::new_v4().simple());
        let Ok(server) = env::var(POSTGRES) else {
            return folder.path().join(format!("{name}.db")).display().to_string();
        };
        let mut psql = Command::new("psql");
        psql.args([&server, "--quiet", "--command", &format!("CREATE DATABASE {name}")]);
        assert!(psql.status().expect("psql is installed").success());
        Url::parse(&server).unwrap().join(&name).unwrap().into()
    }

    /// A broker on a database that something else has filled, and keeps.
    pub fn open(database: &str) -> Self {
        Self::on(database.to_owned(), Vec::new(), None)
    }

    /// Another process on the same database.
    pub fn replica(&self) -> Self {
        Self::on(self.database.clone(), self.arguments.clone(), None)
    }

    /// The broker's program, with no settings from outside.
    pub fn command() -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tested-broker"));
        command.env_clear();
        command
    }

    fn on(database: String, arguments: Vec<String>, folder: Option<TempDir>) -> Self {
        let (process, url) = launch(&database, &arguments);
        let http = Client::builder()
            .tls_certs_only([])
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .build()
            .unwrap();
        Self { url, database, arguments, process, http, token: None, _folder: folder }
    }

    /// Kills the process without warning, and starts another on a new port.
    pub fn crash_and_restart(&mut self) {
        self.kill();
        (self.process, self.url) = launch(&self.database, &self.arguments);
    }

    fn kill(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }

    /// Makes a token with `contract-broker token create` and these arguments.
    pub fn create_token(&self, arguments: &str) -> String {
        let mut command = Self::command();
        command
            .args(["token", "create", "--database", &self.database])
            .args(arguments.split_whitespace());
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn act_as(&mut self, token: Option<&str>) -> &Self {
        self.token = token.map(str::to_owned);
        self
    }

    /// The next line that the broker printed.
    pub fn printed_line(&mut self) -> String {
        next_line(&mut self.process)
    }

    /// A folder in which the CLI talks to this broker.
    pub fn project(&self) -> Project {
        Project::new().with_variable("PACT_BROKER_BASE_URL", &self.url)
    }

    /// Takes a path, or a link to this broker.
    pub fn request(&self, method: &str, target: &str) -> RequestBuilder {
        let path = target.strip_prefix(&self.url).unwrap_or(target);
        assert!(path.is_empty() || path.starts_with('/'), "{target} leaves the broker");
        let request = self.http.request(method.parse().unwrap(), format!("{}{path}", self.url));
        self.token.iter().fold(request, RequestBuilder::bearer_auth)
    }

    pub fn get(&self, target: &str) -> Reply {
        self.request("GET", target).into()
    }

    pub fn delete(&self, target: &str) -> Reply {
        self.request("DELETE", target).into()
    }

    pub fn send(&self, method: &str, target: &str, body: Value) -> Reply {
        self.request(method, target).json(&body).into()
    }

    pub fn post(&self, target: &str, body: Value) -> Reply {
        self.send("POST", target, body)
    }

    pub fn put(&self, target: &str, body: Value) -> Reply {
        self.send("PUT", target, body)
    }
}

/// The broker prints its URL once it listens.
fn launch(database: &str, arguments: &[String]) -> (Child, String) {
    let mut command = TestBroker::command();
    command.args(["--port", "0", "--database", database]).args(arguments);
    // Its log is shown only where it matters: on a failure inside.
    command.env("CONTRACT_BROKER_LOG_LEVEL", "warn");
    let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
    let line = next_line(&mut process);
    (process, line.split_whitespace().last().expect("the broker starts").to_owned())
}

/// Reads byte by byte, so that later lines stay in the pipe.
fn next_line(process: &mut Child) -> String {
    let mut line = String::new();
    BufReader::with_capacity(1, process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    line
}

impl Drop for TestBroker {
    fn drop(&mut self) {
        self.kill();
    }
}

#[derive(Debug)]
#[must_use = "check at least the status"]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl From<RequestBuilder> for Reply {
    fn from(request: RequestBuilder) -> Self {
        let response = request.send().unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Self { status, headers, text: response.text().unwrap() }
    }
}

impl Reply {
    /// Checks the status, and gives the body if it is JSON.
    #[track_caller]
    pub fn is(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        self.text.parse().unwrap_or_default()
    }

    /// As [`Self::is`], for any success.
    #[track_caller]
    pub fn ok(&self) -> Value {
        self.is(self.status.clamp(200, 299))
    }
}

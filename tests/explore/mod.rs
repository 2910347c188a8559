//! `explore`, `mock`, `record` and `--chaos`.

mod chaos;
mod mock;
mod record;
mod sequences;

use std::{
    io::{BufRead, BufReader},
    net::TcpListener,
    process::{Child, Command},
    thread,
};

use example_boards::Bug;
use reqwest::blocking::{Client, RequestBuilder};
use serde_json::Value;

use crate::support::Project;

/// Starts the sample service, and gives its URL.
fn boards(bugs: &[Bug]) -> String {
    let (listener, bugs) = (TcpListener::bind("127.0.0.1:0").unwrap(), bugs.to_vec());
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || example_boards::serve(listener, bugs));
    url
}

fn client() -> Client {
    Client::builder().no_proxy().tls_certs_only([]).build().unwrap()
}

fn answer(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().unwrap();
    (response.status().as_u16(), response.json().unwrap_or_default())
}

/// As Ctrl-C does.
fn interrupt(child: &Child) {
    let command = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

/// A `mock` or a `record`, which ends with the test.
struct Listening {
    child: Child,
    url: String,
    client: Client,
}

impl Listening {
    fn start(project: &Project, arguments: &str) -> Self {
        let mut child = project.command(arguments).spawn().unwrap();
        let Some(line) = BufReader::new(child.stdout.as_mut().unwrap()).lines().next() else {
            panic!("{}", String::from_utf8_lossy(&child.wait_with_output().unwrap().stderr));
        };
        let url = line.unwrap().strip_prefix("Listening on ").unwrap().to_owned();
        assert!(url.starts_with("http://127.0.0.1:"));
        Self { child, url, client: client() }
    }

    /// As in `GET /path`.
    fn ask(&self, line: &str) -> RequestBuilder {
        let (method, path) = line.split_once(' ').unwrap();
        self.client.request(method.parse().unwrap(), format!("{}{path}", self.url))
    }

    /// Gives what it printed on stderr.
    fn stop(mut self) -> String {
        interrupt(&self.child);
        let printed = std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap();
        assert!(self.child.wait().unwrap().success(), "{printed}");
        printed
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

//! Stands before one of our brokers, and lets it be seen only as a Pact Broker would be.

use std::{
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    process::{Command, Stdio},
    sync::{Arc, Mutex, MutexGuard, mpsc},
    thread,
    time::Duration,
};

use reqwest::blocking::Client;

use super::quirks::Disguise;

type Override = Box<dyn FnMut(&str) -> Option<(u16, String)> + Send>;

pub struct Proxy {
    pub url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    /// The targets that were answered.
    pub requests: Vec<String>,
    /// The `Authorization` header that it demands.
    pub credentials: Option<String>,
    /// May answer a target in the broker's place.
    pub instead: Option<Override>,
    /// Requests that are not GETs of a Pact Broker's routes.
    strays: Vec<String>,
    cut: Option<(usize, mpsc::Sender<()>)>,
}

impl Proxy {
    /// Makes the history look this many days old.
    pub fn start(upstream: &str, days: i64) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let http = Client::builder().tls_certs_only([]).no_proxy().build().unwrap();
        let disguise = Arc::new(Disguise::new(http, upstream, &url, days));
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (state, disguise) = (shared.clone(), disguise.clone());
                thread::spawn(move || while serve(&stream, &state, &disguise).is_some() {});
            }
        });
        Self { url, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Starts the command, answers so many of its requests, and kills it at the next.
    pub fn cut_off(&self, mut command: Command, requests: usize) {
        let (sender, reached) = mpsc::channel();
        self.state().cut = Some((requests, sender));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let waited = reached.recv_timeout(Duration::from_secs(300));
        child.kill().unwrap();
        child.wait().unwrap();
        self.state().cut = None;
        waited.expect("the import makes that many requests");
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        // The listener outlives the test, and must not keep alive a broker that this holds.
        self.state().instead = None;
        if !thread::panicking() {
            assert_eq!(self.state().strays, [""; 0]);
        }
    }
}

/// Answers one request, or gives `None` to hang up.
fn serve(mut stream: &TcpStream, state: &Mutex<State>, disguise: &Disguise) -> Option<()> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let (method, target) = head.first()?.rsplit_once(' ')?.0.split_once(' ')?;
    let credentials = head.iter().find_map(|line| line.strip_prefix("authorization: "));
    let mut state = state.lock().unwrap();
    match &mut state.cut {
        Some((0, reached)) => return reached.send(()).ok().and(None),
        Some((left, _)) => *left -= 1,
        None => {}
    }
    state.requests.push(target.to_owned());
    let own = if method != "GET" || !Disguise::has_route(target) {
        state.strays.push(head[0].clone());
        Some((404, String::new()))
    } else if state.credentials.as_deref() != credentials {
        Some((401, String::new()))
    } else {
        state.instead.as_mut().and_then(|instead| instead(target))
    };
    drop(state);
    let (status, body) = own.unwrap_or_else(|| disguise.answer(target));
    let reply = format!("HTTP/1.1 {status} \r\ncontent-length: {}\r\n\r\n{body}", body.len());
    stream.write_all(reply.as_bytes()).ok()
}

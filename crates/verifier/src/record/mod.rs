//! A proxy that turns the traffic through it into a fixture set.

mod links;
mod request;
mod set;

use std::sync::Mutex;

use contract_model::{formula::Address, host::is_loopback};
use serde_json::json;
use url::{Host, Position, Url};

pub use self::set::Recording;
use crate::{
    Settings,
    http::{Client, Exchange, HOP_BY_HOP, Request, Response, Server},
};

const MAX_EXCHANGES: usize = 10_000;
/// The largest request and response that are kept, together.
const MAX_BYTES: usize = 1 << 20;

pub struct Recorder {
    settings: Settings,
    client: Client,
    /// In lower case, the headers to keep beside the usual ones.
    kept_headers: Vec<String>,
    /// Each with its path as the consumer sent it.
    exchanges: Mutex<Vec<(String, Exchange)>>,
}

impl Recorder {
    pub fn new(settings: Settings, kept_headers: &[String]) -> Result<Self, String> {
        let kept_headers = kept_headers.iter().map(|name| name.to_lowercase()).collect();
        Ok(Self {
            client: Client::new(&settings)?,
            settings,
            kept_headers,
            exchanges: Mutex::default(),
        })
    }

    pub fn count(&self) -> usize {
        self.exchanges.lock().expect("no holder panics").len()
    }

    pub fn recording(&self) -> Recording {
        let exchanges = self.exchanges.lock().expect("no holder panics").clone();
        Recording::new(&exchanges, &self.settings, &self.kept_headers)
    }

    /// Serves until the process ends, and tells `log` of each request.
    pub fn serve(&self, server: &Server, log: &(dyn Fn(&str) + Sync)) {
        server.run(&|request| {
            let line = format!("{} {}", request.method, request.url.path());
            let (response, note) = self.pass_on(request).unwrap_or_else(|cause| {
                (Response::json(502, &json!({"error": cause})), Some(cause))
            });
            let note = note.map(|cause| format!(" (not recorded: {cause})")).unwrap_or_default();
            log(&format!("{line}: {}{note}", response.status));
            Some(response)
        });
    }

    /// The provider's response, and why it was not recorded.
    fn pass_on(&self, mut request: Request) -> Result<(Response, Option<String>), String> {
        let host =
            format!("http://{}", request.content.header("host").unwrap_or("localhost".into()));
        let is_ours = |url: Url| is_loopback(&url) || !matches!(url.host(), Some(Host::Domain(_)));
        // A web page whose name resolves to this machine must not borrow the `--header` values.
        if !host.parse().is_ok_and(is_ours) {
            return Err("the request is addressed to another host".to_owned());
        }
        let path = request.url.path().to_owned();
        let target = request.url[Position::BeforePath..].to_owned();
        request.url = self.settings.locate(&Address { text: target, is_link: false })?;
        // Without these the answer is whole and plain, as it will be for the verifier.
        let dropped = ["host", "accept-encoding", "if-none-match", "if-modified-since"];
        let headers = &mut request.content.headers;
        headers.retain(|name, _| !HOP_BY_HOP.iter().chain(&dropped).any(|it| it == name));
        headers.extend(self.settings.headers.clone());
        let exchange = self.client.send(request);
        let mut response = exchange.response.clone()?;
        let headers = &mut response.content.headers;
        headers.retain(|name, it| {
            name != "content-encoding" || !["gzip", "deflate"].contains(&&*it[0])
        });
        let base = self.settings.provider_url.as_str().trim_end_matches('/');
        let below =
            exchange.location().and_then(|url| Some(url.as_str().strip_prefix(base)?.to_owned()));
        // The consumer must follow it through the proxy.
        headers
            .extend(below.filter(|it| it.starts_with('/')).map(|it| ("location".into(), vec![it])));
        let mut exchanges = self.exchanges.lock().expect("no holder panics");
        let is_full = (exchanges.len() == MAX_EXCHANGES).then_some("the recording is full");
        let obstacle = obstacle(&exchange.request, &response).or(is_full);
        if obstacle.is_none() {
            exchanges.push((path, exchange));
        }
        Ok((response, obstacle.map(str::to_owned)))
    }
}

fn obstacle(request: &Request, response: &Response) -> Option<&'static str> {
    match response.status {
        500.. | 429 => Some("no consumer expects that status"),
        401 | 403 => Some("that status depends on credentials"),
        _ if request.method == "OPTIONS" => Some("browsers send these by themselves"),
        _ if request.content.body.len() + response.content.body.len() > MAX_BYTES => {
            Some("it is larger than 1 MiB")
        }
        _ => request::obstacle(&request.content),
    }
}

//! The one HTTP executor. It follows no redirect and keeps no cookie.

mod message;
mod server;

use std::{
    error::Error,
    io::Read,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::{Duration, Instant},
};

use contract_model::{host::is_loopback, text::root_cause};
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use reqwest::{blocking, redirect};
use url::Url;

pub use self::{
    message::*,
    server::{HOP_BY_HOP, Server},
};
use crate::{Chaos, Settings, guard};

/// The largest body that is read, after decompression.
const MAX_BODY_BYTES: u64 = 64 << 20;

pub struct Client {
    http: blocking::Client,
    timeout: Duration,
    chaos: Option<Chaos>,
    is_calm: AtomicBool,
    /// Chaos spares it: a state that was not set up says nothing about a contract.
    state_url: Option<Url>,
}

type Failure = Box<dyn Error>;

/// What the executor and a WebSocket's handshake have in common.
pub fn builder(settings: &Settings) -> reqwest::ClientBuilder {
    let http = reqwest::Client::builder()
        .user_agent(concat!("contract-cli/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        .tls_danger_accept_invalid_certs(settings.accepts_any_certificate);
    // Loading the system's certificates takes longer than a small run does.
    let http = match settings.urls().any(|url| url.scheme() == "https") {
        true => http.tls_certs_merge(settings.authorities.clone()),
        false => http.tls_certs_only([]),
    };
    if settings.urls().all(is_loopback) { http.no_proxy() } else { http }
}

impl Client {
    pub fn new(settings: &Settings) -> Result<Self, String> {
        if settings.chaos.is_some() {
            guard::permit("chaos runs", settings)?;
        }
        let http = blocking::ClientBuilder::from(builder(settings)).build();
        let http = http.map_err(|error| root_cause(&error))?;
        let (timeout, chaos) = (settings.timeout, settings.chaos.clone());
        let state_url = settings.state_change.as_ref().map(|change| change.url.clone());
        Ok(Self { http, timeout, chaos, is_calm: false.into(), state_url })
    }

    /// Does something without chaos.
    pub fn calmly<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_calm.store(true, Relaxed);
        let done = work();
        self.is_calm.store(false, Relaxed);
        done
    }

    pub fn send(&self, request: Request) -> Exchange {
        let is_state = self.state_url.as_ref().is_some_and(|it| it.path() == request.url.path());
        let chaos = self.chaos.as_ref().filter(|_| !is_state && !self.is_calm.load(Relaxed));
        // Paths hold ids, which differ from run to run.
        let response = match chaos.and_then(|it| Some((it, it.draw(&request.method)?))) {
            Some((chaos, mishap)) => chaos.inflict(mishap, self.timeout, || self.answer(&request)),
            None => self.answer(&request),
        };
        Exchange { request, response }
    }

    fn answer(&self, request: &Request) -> Result<Response, String> {
        let start = Instant::now();
        self.fetch(request, start).map_err(|error| {
            let origin = request.url.origin().ascii_serialization();
            if start.elapsed() >= self.timeout {
                format!("{origin} did not answer within {} ms", self.timeout.as_millis())
            } else {
                format!("the request to {origin} failed: {}", root_cause(&*error))
            }
        })
    }

    fn fetch(&self, request: &Request, start: Instant) -> Result<Response, Failure> {
        let Request { method, url, content: Content { headers, body } } = request;
        let mut builder = self.http.request(method.parse()?, url.clone()).timeout(self.timeout);
        // Generators and substitution change a body's length.
        let is_framing = |name: &str| matches!(name, "content-length" | "transfer-encoding");
        for (name, lines) in headers.iter().filter(|(name, _)| !is_framing(name)) {
            builder = lines.iter().fold(builder, |builder, line| builder.header(name, line));
        }
        if !body.is_empty() {
            builder = builder.body(body.clone());
        } else if matches!(method.as_str(), "POST" | "PUT" | "PATCH") {
            builder = builder.header("content-length", 0);
        }
        let response = builder.send()?;
        let (status, mut content) = (response.status().as_u16(), Content::from(response.headers()));
        let body = read(response)?;
        let time = start.elapsed();
        let encoding = content.header("content-encoding").filter(|_| !body.is_empty());
        let body = match encoding.map(|name| name.to_lowercase()).as_deref() {
            Some("gzip") => read(MultiGzDecoder::new(&body[..]))?,
            Some("deflate") => read(ZlibDecoder::new(&body[..]))?,
            _ => body,
        };
        content.body = body.into();
        Ok(Response { status, content, time })
    }
}

fn read(source: impl Read) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    if source.take(MAX_BODY_BYTES + 1).read_to_end(&mut body)? as u64 > MAX_BODY_BYTES {
        return Err(format!("the body is larger than {} MiB", MAX_BODY_BYTES >> 20).into());
    }
    Ok(body)
}

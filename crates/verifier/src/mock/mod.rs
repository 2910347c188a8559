//! A stub provider, made of contracts.

mod fixture;
mod index;
mod pact;
mod profiles;
mod template;

use std::{cmp::Reverse, time::Duration};

use contract_model::{
    Fault,
    fixture::{Events, State},
    host::is_loopback,
};
use itertools::Itertools;
use serde_json::json;
use url::Url;

use self::index::Index;
pub use self::profiles::Profiles;
use crate::{
    Chaos, Mismatch, Original,
    http::{Exchange, Request, Response, Server},
    outcome::shortened,
    secrets::Secrets,
};

/// The header by which a test chooses among the answers to one request.
const STATE_HEADER: &str = "x-contract-state";
/// How many near misses are explained.
const MAX_EXPLAINED: usize = 3;

#[derive(Default)]
pub struct Mock {
    stubs: Vec<Stub>,
    pub profiles: Option<Profiles>,
    pub chaos: Option<Chaos>,
}

struct Stub {
    description: String,
    states: Vec<State>,
    events: Option<Events>,
    method: String,
    literalness: Literalness,
    pattern: Box<dyn Pattern>,
    response: Response,
}

/// How much of its path a stub spells out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Literalness {
    Bytes(usize),
    Whole,
}

/// The requests that a stub answers.
trait Pattern: Send + Sync {
    fn path(&self) -> &str;

    fn fits_path(&self, path: &str) -> bool;

    /// Texts that every such request holds, for the [`Index`].
    fn words(&self) -> Vec<String>;

    /// In the query, the headers and the body.
    fn differences(&self, request: &Request) -> Vec<Mismatch>;
}

impl Stub {
    fn is_at(&self, request: &Request) -> bool {
        self.method == request.method && self.pattern.fits_path(request.url.path())
    }

    fn fits(&self, request: &Request) -> bool {
        self.is_at(request) && self.differences(request).is_empty()
    }

    fn differences(&self, request: &Request) -> Vec<Mismatch> {
        let mut found = self.pattern.differences(request);
        let asked = request.content.header(STATE_HEADER);
        if let Some(asked) = asked.filter(|it| self.states.iter().all(|state| state.name != *it)) {
            let cause = format!("{asked:?} is not one of its states");
            found.push(Mismatch::new("header", STATE_HEADER, cause));
        }
        found
    }
}

impl Mock {
    pub fn add(&mut self, original: &Original) -> Result<(), Fault> {
        match original {
            Original::Pact(text) => self.add_pact(text),
            Original::Fixtures(pinned) => self.add_fixtures(pinned),
        }
    }

    pub fn stub_count(&self) -> usize {
        self.stubs.len()
    }

    /// Serves until the process ends, and tells `log` of each request.
    pub fn serve(&self, server: &Server, log: &(dyn Fn(&str) + Sync)) {
        let index = Index::new(&self.stubs);
        server.run(&|request| {
            let line = format!("{} {}", request.method, request.url.path());
            let is_preflight = request.content.header("access-control-request-method").is_some();
            let answer = || self.answer(&index, &request, &|text| log(&format!("{line}: {text}")));
            let chaos = self.chaos.as_ref().filter(|_| !is_preflight);
            let mut response = match chaos.and_then(|chaos| Some((chaos, chaos.draw(&line)?))) {
                _ if is_preflight => Response::empty(204),
                Some((chaos, mishap)) => {
                    log(&format!("{line}: chaos ({})", mishap.name()));
                    chaos.inflict(mishap, Duration::MAX, || Ok(answer())).ok()?
                }
                None => answer(),
            };
            allow_local_pages(&request, &mut response);
            Some(response)
        });
    }

    fn answer(&self, index: &Index, request: &Request, log: &dyn Fn(&str)) -> Response {
        let client = |stub: &Stub| self.profiles.as_ref()?.of(request, stub.events.as_ref());
        let rank = |place: &usize| {
            let stub = &self.stubs[*place];
            let is_own =
                |events: &Events| client(stub).is_some_and(|it| it.profile == events.profile);
            let is_own = stub.events.as_ref().is_some_and(is_own);
            let is_failure = stub.response.status >= 400;
            (Reverse(stub.literalness), !is_own, is_failure, !stub.states.is_empty(), *place)
        };
        let ranked = index.candidates(request).into_iter().sorted_by_cached_key(rank);
        let Some(stub) = ranked.map(|place| &self.stubs[place]).find(|it| it.fits(request)) else {
            return self.explain(request, log);
        };
        log(&format!("{} {:?}", stub.response.status, stub.description));
        let mut response = stub.response.clone();
        if let Some((profiles, client)) = self.profiles.as_ref().zip(client(stub)) {
            profiles.adapt(&mut response, stub.events.as_ref(), &client);
        }
        response
    }

    /// A 404 could pass for the provider's own answer, so this is a 500.
    fn explain(&self, request: &Request, log: &dyn Fn(&str)) -> Response {
        let asked = Exchange { request: request.clone(), response: Err(String::new()) };
        let mask = Secrets::within(&[asked]).masker();
        let path = request.url.path();
        let distance = |stub: &&Stub| {
            let shared = stub.pattern.path().chars().zip(path.chars()).take_while(|(a, b)| a == b);
            let fits_path = stub.pattern.fits_path(path);
            let is_at = fits_path && stub.method == request.method;
            let faults = if is_at { stub.differences(request).len() } else { usize::MAX };
            (faults, !fits_path, usize::MAX - shared.count())
        };
        let mut lines = vec!["no contract has this request".to_owned()];
        let mut nearest = Vec::new();
        for stub in self.stubs.iter().sorted_by_cached_key(distance).take(MAX_EXPLAINED) {
            let tell =
                |it: Mismatch| format!("{} {}: {}", it.attribute, it.identifier, it.description);
            let causes = match stub.is_at(request) {
                true => stub.differences(request).into_iter().map(tell).collect(),
                false => vec![format!("it is for {} {}", stub.method, stub.pattern.path())],
            };
            let causes =
                causes.iter().map(|it| shortened(&mask(&it.replace(" : ", ": ")))).collect_vec();
            lines.push(format!("  {:?}\n    {}", stub.description, causes.join("\n    ")));
            nearest.push(json!({"description": stub.description, "differences": causes}));
        }
        log(&lines.join("\n"));
        Response::json(500, &json!({"error": lines[0], "nearest": nearest}))
    }
}

/// CORS, for a consumer that runs in a browser and is served from this machine.
fn allow_local_pages(request: &Request, response: &mut Response) {
    let asked = |name| request.content.header(name);
    let is_local = |origin: &String| origin.parse::<Url>().is_ok_and(|url| is_loopback(&url));
    let Some(origin) = asked("origin").filter(is_local) else { return };
    let headers = &mut response.content.headers;
    let allowed = [
        ("allow-origin", Some(origin)),
        ("allow-credentials", Some("true".to_owned())),
        ("allow-methods", asked("access-control-request-method")),
        ("allow-headers", asked("access-control-request-headers")),
        ("expose-headers", Some(headers.keys().join(", "))),
    ];
    let allowed = allowed.into_iter().filter_map(|(name, value)| Some((name, value?)));
    headers.extend(allowed.map(|(name, value)| (format!("access-control-{name}"), vec![value])));
}

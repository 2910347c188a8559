//! The only code that calls out to webhooks and code hosts.

use std::{
    collections::{HashMap, hash_map::Entry},
    net::SocketAddr,
    sync::Mutex,
    time::Duration,
};

use contract_model::text::root_cause;
use contract_store::Time;
use reqwest::{
    Client,
    dns::{Addrs, Name, Resolve, Resolving},
    redirect,
};

use crate::app::deliveries::{
    call::{Attempt, Call, Response},
    queue::Retries,
    safety::{Guard, Route, Safeguards, is_public},
};

/// The rest of an answer is not read.
const LARGEST_ANSWER: usize = 128 * 1024;

pub struct Courier {
    pub safeguards: Safeguards,
    pub timeout: Duration,
    pub retries: Retries,
    /// Each is built when first needed, since loading root certificates is slow.
    clients: Mutex<HashMap<Route, Client>>,
}

impl Courier {
    pub fn new(safeguards: Safeguards, timeout: Duration, retries: Retries) -> Self {
        Self { safeguards, timeout, retries, clients: Mutex::default() }
    }

    /// A call that could not be put together makes a failed attempt too.
    pub async fn send(&self, call: Result<Call, String>) -> Attempt {
        let at = Time::now();
        let call = match call {
            Ok(call) => call,
            Err(cause) => return Attempt { at, request: None, response: Err(cause) },
        };
        let response = match self.safeguards.guard.route(&call.url) {
            Ok(route) => self.exchange(route, &call).await.map_err(|error| self.cause(error)),
            Err(refusal) => Err(refusal),
        };
        let response = response.map_err(|cause| call.mask.apply(&cause));
        Attempt { at, request: Some(call.shown()), response }
    }

    async fn exchange(&self, route: Route, call: &Call) -> reqwest::Result<Response> {
        let method = call.method.parse().unwrap_or_default();
        let request = self.client(route)?.request(method, call.url.clone());
        let mut request =
            call.headers.iter().fold(request, |it, (name, value)| it.header(name, value));
        if call.body.is_empty() && call.method != "GET" {
            // Some servers refuse a POST of unstated length.
            request = request.header("content-length", 0);
        }
        let mut response = request.body(call.body.clone()).send().await?;
        let mut body = Vec::new();
        // The status says whether it arrived, even if the body then breaks off.
        while body.len() < LARGEST_ANSWER
            && let Ok(Some(chunk)) = response.chunk().await
        {
            body.extend(chunk);
        }
        let headers = response.headers().iter();
        let headers = headers
            .map(|(name, it)| (name.to_string(), String::from_utf8_lossy(it.as_bytes()).into()));
        let message = call.masked(headers.collect(), &String::from_utf8_lossy(&body));
        Ok(Response { status: response.status().as_u16(), message })
    }

    fn client(&self, route: Route) -> reqwest::Result<Client> {
        let mut clients = self.clients.lock().expect("nothing panics under this lock");
        if let Entry::Vacant(place) = clients.entry(route) {
            // A proxy would look the name up itself, past the guard.
            let builder = Client::builder()
                .user_agent(concat!("contract-broker/", env!("CARGO_PKG_VERSION")))
                .redirect(redirect::Policy::none())
                .no_proxy()
                .timeout(self.timeout);
            let builder = match route {
                Route::Public => builder.dns_resolver(PublicAddresses),
                Route::AllowedHttps => builder,
                Route::AllowedHttp => builder.tls_certs_only([]),
            };
            place.insert(builder.build()?);
        }
        Ok(clients[&route].clone())
    }

    fn cause(&self, error: reqwest::Error) -> String {
        if error.is_timeout() {
            return format!("no answer within {} s", self.timeout.as_secs());
        }
        root_cause(&error.without_url())
    }
}

/// The connection is made to what this returns, so a name cannot change after it was checked.
struct PublicAddresses;

impl Resolve for PublicAddresses {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let public: Vec<SocketAddr> = found.filter(|address| is_public(address.ip())).collect();
            if public.is_empty() {
                return Err(Guard::refusal(name.as_str(), "has no public address").into());
            }
            Ok(Box::new(public.into_iter()) as Addrs)
        })
    }
}

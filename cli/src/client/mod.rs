//! The broker, over HTTP.

mod options;
mod refusal;
pub mod resource;
mod retry;

use std::thread;

pub use options::BrokerOptions;
use reqwest::{
    Method, StatusCode,
    blocking::{self, RequestBuilder, Response},
    header,
};
use serde::{Serialize, de::DeserializeOwned};
use url::{Position, Url};

use crate::{
    failure::{Failure, Result},
    printer::{Format, Printer},
};

pub struct Broker {
    http: blocking::Client,
    options: BrokerOptions,
}

impl Broker {
    /// The URL with these path segments, each escaped.
    pub fn url(&self, segments: &[&str]) -> Url {
        let mut url = self.options.broker_base_url.clone();
        url.path_segments_mut().expect("HTTP URLs have paths").pop_if_empty().extend(segments);
        url
    }

    pub fn get<T: DeserializeOwned>(&self, url: Url) -> Result<T> {
        read(self.call(self.request(Method::GET, url))?)
    }

    /// As [`Self::get`], where a 404 is an answer.
    pub fn find<T: DeserializeOwned>(&self, url: Url) -> Result<Option<T>> {
        match self.call(self.request(Method::GET, url))? {
            response if response.status() == StatusCode::NOT_FOUND => Ok(None),
            response => read(response).map(Some),
        }
    }

    pub fn send<T: DeserializeOwned>(
        &self,
        method: Method,
        url: Url,
        body: &impl Serialize,
    ) -> Result<T> {
        read(self.call(self.request(method, url).json(body))?)
    }

    pub fn delete(&self, url: Url) -> Result<()> {
        accepted(self.call(self.request(Method::DELETE, url))?).map(drop)
    }

    fn request(&self, method: Method, url: Url) -> RequestBuilder {
        let options = &self.options;
        // A link may lead anywhere; credentials go to the broker alone.
        let is_broker = url.origin() == options.broker_base_url.origin();
        let request = self
            .http
            .request(method, url)
            .header(header::ACCEPT, "application/hal+json, application/json");
        if !is_broker {
            return request;
        }
        let request = match (&options.broker_token, &options.broker_username) {
            (Some(token), _) if !token.is_empty() => request.bearer_auth(token),
            (_, Some(user)) if !user.is_empty() => {
                request.basic_auth(user, options.broker_password.as_ref())
            }
            _ => request,
        };
        request.headers(options.broker_headers.iter().cloned().collect())
    }

    fn call(&self, request: RequestBuilder) -> Result<Response> {
        let request = request.build().map_err(refusal::unreachable)?;
        let (method, target) = (request.method(), &request.url()[Position::BeforePath..]);
        let printer = Printer::new(Format::Text);
        let mut tries = 0;
        loop {
            let sent = self.http.execute(request.try_clone().expect("bodies are in memory"));
            let outcome = sent.as_ref().map_or("no answer".into(), |it| it.status().to_string());
            if self.options.is_verbose() {
                printer.progress(format!("{method} {target}: {outcome}"));
            }
            let pause =
                retry::pause(method, &sent, tries).filter(|_| tries < self.options.broker_retries);
            let Some(pause) = pause else { return sent.map_err(refusal::unreachable) };
            printer.progress(format!("The broker gave {outcome}; trying again in {pause:?}."));
            thread::sleep(pause);
            tries += 1;
        }
    }
}

fn accepted(response: Response) -> Result<Response> {
    if response.status().is_success() { Ok(response) } else { Err(refusal::explain(response)) }
}

fn read<T: DeserializeOwned>(response: Response) -> Result<T> {
    let body = accepted(response)?.bytes().map_err(refusal::unreachable)?;
    serde_json::from_slice(&body).map_err(|error| {
        Failure::Broker(format!("the answer is not a broker's ({error}); check --broker-base-url"))
    })
}

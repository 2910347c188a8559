//! The broker, over HTTP.

mod refusal;

use std::time::Duration;

use reqwest::{
    Method, StatusCode,
    blocking::{self, RequestBuilder, Response},
    header,
};
use serde::{Serialize, de::DeserializeOwned};
use url::Url;

use crate::failure::{Failure, Result};

const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Broker")]
pub struct BrokerOptions {
    /// Where the broker is
    #[arg(short = 'b', long, global = true, env = "PACT_BROKER_BASE_URL", value_name = "URL")]
    #[arg(default_value = "http://127.0.0.1:9292", hide_env_values = true)]
    pub broker_base_url: Url,
    /// A bearer token
    #[arg(short = 'k', long, global = true, env = "PACT_BROKER_TOKEN", hide_env_values = true)]
    pub broker_token: Option<String>,
    /// The user name for basic authentication
    #[arg(short = 'u', long, global = true, env = "PACT_BROKER_USERNAME")]
    pub broker_username: Option<String>,
    /// The password for basic authentication
    #[arg(short = 'p', long, global = true, env = "PACT_BROKER_PASSWORD", hide_env_values = true)]
    pub broker_password: Option<String>,
}

impl BrokerOptions {
    pub fn connect(&self) -> Result<Broker> {
        let base = &self.broker_base_url;
        if !matches!(base.scheme(), "http" | "https") {
            return Err(Failure::Usage(
                "the broker's URL must start with http:// or https://".into(),
            ));
        }
        let mut http = blocking::Client::builder()
            .user_agent(concat!("contract-cli/", env!("CARGO_PKG_VERSION")))
            .timeout(TIMEOUT);
        if base.scheme() == "http" {
            // Loading the system's certificates takes longer than most commands do.
            http = http.tls_certs_only([]);
        }
        let http = http.build().map_err(refusal::unreachable)?;
        Ok(Broker { http, options: self.clone() })
    }
}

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
        read(self.request(Method::GET, url).send())
    }

    /// As [`Self::get`], where a 404 is an answer.
    pub fn find<T: DeserializeOwned>(&self, url: Url) -> Result<Option<T>> {
        match self.request(Method::GET, url).send() {
            Ok(response) if response.status() == StatusCode::NOT_FOUND => Ok(None),
            sent => read(sent).map(Some),
        }
    }

    pub fn send<T: DeserializeOwned>(
        &self,
        method: Method,
        url: Url,
        body: &impl Serialize,
    ) -> Result<T> {
        read(self.request(method, url).json(body).send())
    }

    pub fn delete(&self, url: Url) -> Result<()> {
        accepted(self.request(Method::DELETE, url).send()).map(drop)
    }

    fn request(&self, method: Method, url: Url) -> RequestBuilder {
        let options = &self.options;
        // A link may lead anywhere; credentials go to the broker alone.
        let is_broker = url.origin() == options.broker_base_url.origin();
        let request = self
            .http
            .request(method, url)
            .header(header::ACCEPT, "application/hal+json, application/json");
        match (&options.broker_token, &options.broker_username) {
            (Some(token), _) if is_broker && !token.is_empty() => request.bearer_auth(token),
            (_, Some(user)) if is_broker => {
                request.basic_auth(user, options.broker_password.as_ref())
            }
            _ => request,
        }
    }
}

fn accepted(sent: reqwest::Result<Response>) -> Result<Response> {
    let response = sent.map_err(refusal::unreachable)?;
    if response.status().is_success() { Ok(response) } else { Err(refusal::explain(response)) }
}

fn read<T: DeserializeOwned>(sent: reqwest::Result<Response>) -> Result<T> {
    let body = accepted(sent)?.bytes().map_err(refusal::unreachable)?;
    serde_json::from_slice(&body).map_err(|error| {
        Failure::Broker(format!("the answer is not a broker's ({error}); check --broker-base-url"))
    })
}

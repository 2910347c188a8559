//! The source over HTTP. There is no way here to send anything but a GET.

use std::{collections::HashMap, time::Duration};

use base64::prelude::*;
use contract_model::text::root_cause;
use itertools::Itertools;
use reqwest::{
    Response, StatusCode,
    header::{self, HeaderMap, HeaderValue},
    redirect::Policy,
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use url::{Position, Url};

use super::wire::Link;
use crate::import::pact_broker::{Error, Options, Result};

/// A Pact Broker takes minutes over the versions of an old application.
const TIMEOUT: Duration = Duration::from_secs(600);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// The milliseconds before each further try, unless the source names a time.
const PAUSES: [u64; 4] = [100, 400, 1500, 5000];
const LONGEST_PAUSE: Duration = Duration::from_secs(120);

pub struct Client {
    http: reqwest::Client,
    base: Url,
}

#[derive(Deserialize)]
struct Page {
    #[serde(rename = "_embedded")]
    lists: HashMap<String, Box<RawValue>>,
    #[serde(rename = "_links", default)]
    links: PageLinks,
}

#[derive(Default, Deserialize)]
struct PageLinks {
    next: Option<Link>,
}

impl Client {
    pub fn new(options: &Options) -> Result<Self> {
        let base = options.from.clone().expect("clap asks for a file or a URL");
        let accepted = HeaderValue::from_static("application/hal+json, application/json");
        let mut headers = HeaderMap::from_iter([(header::ACCEPT, accepted)]);
        if let Some(credentials) = credentials(options) {
            let value = HeaderValue::try_from(credentials);
            let value = value.map_err(|_| Error::Stopped("the token is not valid text".into()))?;
            headers.insert(header::AUTHORIZATION, value);
        }
        let mut http = reqwest::Client::builder()
            .user_agent(concat!("contract-broker/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers)
            .redirect(Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(TIMEOUT);
        if base.scheme() == "http" {
            http = http.tls_certs_only([]);
        }
        Ok(Self { http: http.build().map_err(unreachable)?, base })
    }

    pub fn url(&self, path: &[&str]) -> Url {
        let mut url = self.base.clone();
        // Ruby reads a `+` in a path as a space, so all but the unreserved characters are escaped.
        let escape = |segment: &&str| {
            String::from_iter(url::form_urlencoded::byte_serialize(segment.as_bytes()))
                .replace('+', "%20")
        };
        let prefix = self.base.path().trim_end_matches('/');
        url.set_path(&format!("{prefix}/{}", path.iter().map(escape).join("/")));
        url
    }

    pub async fn get<T: DeserializeOwned>(&self, url: &Url) -> Result<T> {
        parse(url, &self.text(url).await?)
    }

    /// The items of every page of a list.
    pub async fn list<T: DeserializeOwned>(&self, path: &[&str], name: &str) -> Result<Vec<T>> {
        let (mut url, mut items) = (self.url(path), Vec::new());
        loop {
            let Page { lists, links } = self.get(&url).await?;
            let list = lists.get(name).ok_or_else(|| strange(&url, format!("no `{name}`")))?;
            let page: Vec<T> = parse(&url, list.get())?;
            let next = links.next.filter(|_| !page.is_empty());
            items.extend(page);
            let Some(next) = next else { return Ok(items) };
            let query = next.href.split_once('?').map(|(_, query)| query);
            if query == url.query() {
                return Err(strange(&url, "a page is its own next"));
            }
            url.set_query(query);
        }
    }

    /// Tries again while the trouble may pass.
    pub async fn text(&self, url: &Url) -> Result<String> {
        let mut pauses = PAUSES.into_iter().map(Duration::from_millis);
        loop {
            let (error, wanted) = match self.http.get(url.clone()).send().await {
                Ok(response) if response.status().is_success() => match response.text().await {
                    Ok(text) => return Ok(text),
                    Err(error) => (unreachable(error), None),
                },
                Ok(response) if may_pass(response.status()) => {
                    (refusal(&response), retry_after(&response))
                }
                Ok(response) => return Err(refusal(&response)),
                Err(error) => (unreachable(error), None),
            };
            let pause = pauses.next().ok_or(error)?;
            tokio::time::sleep(wanted.unwrap_or(pause).min(LONGEST_PAUSE)).await;
        }
    }
}

fn credentials(options: &Options) -> Option<String> {
    let given = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
    let bearer = given(&options.broker_token).map(|token| format!("Bearer {}", token.trim()));
    bearer.or_else(|| {
        let password = given(&options.broker_password).unwrap_or_default();
        let pair = format!("{}:{password}", given(&options.broker_username)?);
        Some(format!("Basic {}", BASE64_STANDARD.encode(pair)))
    })
}

fn may_pass(status: StatusCode) -> bool {
    status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS
}

fn retry_after(response: &Response) -> Option<Duration> {
    let seconds = response.headers().get(header::RETRY_AFTER)?.to_str().ok()?;
    seconds.parse().ok().map(Duration::from_secs)
}

fn refusal(response: &Response) -> Error {
    let (status, target) = (response.status(), &response.url()[Position::BeforePath..]);
    let said = format!("the source answered {status} to {target}");
    match (status.as_u16(), response.headers().get(header::LOCATION)) {
        (400 | 404 | 500, _) => Error::Withheld(said),
        (401 | 403, _) => Error::Stopped(format!(
            "{said}. Give it --broker-token, or --broker-username and --broker-password, that may \
             read everything."
        )),
        (_, Some(to)) => Error::Stopped(format!("{said}, and points to {to:?}. Check --from.")),
        _ => Error::Stopped(said),
    }
}

fn unreachable(error: reqwest::Error) -> Error {
    Error::Stopped(format!("the source cannot be reached: {}", root_cause(&error)))
}

fn parse<T: DeserializeOwned>(url: &Url, text: &str) -> Result<T> {
    let mut json = serde_json::Deserializer::from_str(text);
    serde_path_to_error::deserialize(&mut json).map_err(|error| strange(url, error))
}

pub fn strange(url: &Url, cause: impl ToString) -> Error {
    let (target, cause) = (&url[Position::BeforePath..], cause.to_string());
    Error::Stopped(format!("the answer to {target} is not a Pact Broker's: {cause}"))
}

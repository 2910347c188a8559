//! Requests and responses as plain data.

use std::{collections::BTreeMap, time::Duration};

use bytes::Bytes;
use itertools::Itertools;
use reqwest::header::HeaderMap;
use serde_json::Value;
use url::Url;

/// Each header's lines, by its name in lower case.
pub type Headers = BTreeMap<String, Vec<String>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Request {
    pub method: String,
    pub url: Url,
    pub content: Content,
}

#[derive(Clone)]
pub struct Response {
    pub status: u16,
    pub content: Content,
    pub time: Duration,
}

/// The headers and body of either.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Content {
    pub headers: Headers,
    pub body: Bytes,
}

#[derive(Clone)]
pub struct Exchange {
    pub request: Request,
    /// The response, or why there is none.
    pub response: Result<Response, String>,
}

/// A method that asks for no change, by RFC 9110.
pub fn is_safe(method: &str) -> bool {
    ["GET", "HEAD", "OPTIONS", "TRACE"].iter().any(|safe| method.eq_ignore_ascii_case(safe))
}

impl Request {
    pub fn post_json(url: Url, body: &Value) -> Self {
        Self { method: "POST".to_owned(), url, content: Content::json(body) }
    }
}

impl Response {
    pub fn empty(status: u16) -> Self {
        Self { status, content: Content::default(), time: Duration::ZERO }
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self { content: Content::json(body), ..Self::empty(status) }
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }
}

impl Exchange {
    /// Whether other requests at the same time may be to blame for the answer.
    pub fn is_congested(&self) -> bool {
        self.response.as_ref().map_or(true, |response| matches!(response.status, 429 | 503))
    }

    pub fn time(&self) -> Duration {
        self.response.as_ref().map_or(Duration::ZERO, |response| response.time)
    }

    /// Where the response's `Location` leads.
    pub fn location(&self) -> Option<Url> {
        self.request.url.join(&self.response.as_ref().ok()?.content.header("location")?).ok()
    }
}

impl From<&HeaderMap> for Content {
    fn from(headers: &HeaderMap) -> Self {
        let mut content = Self::default();
        for (name, line) in headers {
            let line = String::from_utf8_lossy(line.as_bytes()).into_owned();
            content.headers.entry(name.to_string()).or_default().push(line);
        }
        content
    }
}

impl Content {
    fn json(body: &Value) -> Self {
        let headers = Headers::from([("content-type".into(), vec!["application/json".into()])]);
        Self { headers, body: body.to_string().into() }
    }

    pub fn header(&self, name: &str) -> Option<String> {
        Some(self.headers.get(name)?.iter().join(", "))
    }

    /// The content type in lower case, without its parameters.
    pub fn media_type(&self) -> Option<String> {
        Some(self.header("content-type")?.split(';').next()?.trim().to_lowercase())
    }

    /// The body as schemas and formulas see it: JSON as itself, a form as an object, and anything
    /// else as a string. Only a body without a content type is guessed at.
    pub fn value(&self) -> Result<Option<Value>, String> {
        if self.body.is_empty() {
            return Ok(None);
        }
        let body = self.body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.body);
        let text = || String::from_utf8_lossy(body).into();
        Ok(Some(match self.media_type() {
            Some(kind) if kind.ends_with("json") => serde_json::from_slice(body)
                .map_err(|error| format!("the body is not the JSON that its type says: {error}"))?,
            Some(kind) if kind == "application/x-www-form-urlencoded" => form_value(body),
            Some(_) => text(),
            None => serde_json::from_slice(body).unwrap_or_else(|_| text()),
        }))
    }

    /// The names and values of the `Set-Cookie` lines.
    pub fn cookies_set(&self) -> impl Iterator<Item = (&str, &str)> {
        let lines = self.headers.get("set-cookie").into_iter().flatten();
        lines.filter_map(|line| cookie_pairs(line).next())
    }
}

pub fn cookie_pairs(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = line.split(';').filter_map(|pair| pair.split_once('='));
    pairs.map(|(name, value)| (name.trim(), value.trim()))
}

/// A form or a query as an object, with an array for a name that is repeated.
pub fn form_value(encoded: &[u8]) -> Value {
    let fields = url::form_urlencoded::parse(encoded).into_group_map().into_iter();
    let one_or_all = |mut values: Vec<_>| match values.len() {
        1 => Value::from(values.remove(0)),
        _ => Value::from(values),
    };
    fields.map(|(name, values)| (name, one_or_all(values))).collect()
}

//! A request to another server, and what came of it.

use std::{collections::BTreeMap, fmt, time::Duration};

use base64::prelude::*;
use chrono::DateTime;
use contract_store::Time;
use serde::Serialize;
use url::Url;

use super::safety::mask::{self, Mask};

/// How many characters of a body are kept in a log.
const LONGEST_BODY: usize = 4000;
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 3600);

pub struct Call {
    pub method: String,
    pub url: Url,
    /// By name in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: String,
    /// The secrets that went into it.
    pub mask: Mask,
}

/// A request or a response as people may see it.
#[derive(Serialize)]
pub struct Message {
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

#[derive(Serialize)]
pub struct Request {
    pub method: String,
    pub url: String,
    #[serde(flatten)]
    pub message: Message,
}

#[derive(Serialize)]
pub struct Response {
    pub status: u16,
    #[serde(flatten)]
    pub message: Message,
}

/// Holds no secret.
pub struct Attempt {
    pub at: Time,
    /// `None` if it could not be put together.
    pub request: Option<Request>,
    pub response: Result<Response, String>,
}

impl Call {
    pub fn set_header(&mut self, name: &str, value: impl Into<String>) {
        self.headers.insert(name.to_ascii_lowercase(), value.into());
    }

    pub fn log_in(&mut self, username: &str, password: &str) {
        let credentials = BASE64_STANDARD.encode(format!("{username}:{password}"));
        self.mask.add(&credentials);
        self.set_header("authorization", format!("Basic {credentials}"));
    }

    pub fn shown(&self) -> Request {
        let url = mask::in_query(self.url.as_str(), &mut Mask::default());
        let message = self.masked(self.headers.clone(), &self.body);
        Request { method: self.method.clone(), url: self.mask.apply(&url), message }
    }

    /// A server may echo what it was sent, so its answer is masked like the request.
    pub fn masked(&self, mut headers: BTreeMap<String, String>, body: &str) -> Message {
        for (name, value) in &mut headers {
            let is_credential = mask::is_credential_header(name);
            *value = if is_credential { mask::STARS.to_owned() } else { self.mask.apply(value) };
        }
        let body = self.mask.apply(body).replace('\0', "").chars().take(LONGEST_BODY).collect();
        Message { headers, body }
    }
}

impl Response {
    /// How long the server asks to be left alone.
    pub fn asks_to_wait(&self, now: Time) -> Option<Duration> {
        let header = |name| self.message.headers.get(name).map(|value| value.trim());
        let until = |time: i64| time.saturating_sub(now.utc().timestamp());
        let retry_after = header("retry-after").and_then(|value| {
            let date = || Some(until(DateTime::parse_from_rfc2822(value).ok()?.timestamp()));
            value.parse().ok().or_else(date)
        });
        let reset = || {
            header("x-ratelimit-remaining").filter(|left| *left == "0")?;
            header("x-ratelimit-reset")?.parse().ok().map(until)
        };
        let seconds = retry_after.or_else(reset)?.max(1).unsigned_abs();
        Some(Duration::from_secs(seconds).min(LONGEST_WAIT))
    }
}

impl Attempt {
    pub fn is_success(&self) -> bool {
        self.response.as_ref().is_ok_and(|response| (200..300).contains(&response.status))
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut quote = |mark: char, first: String, Message { headers, body }: &Message| {
            let headers = headers.iter().map(|(name, value)| format!("{name}: {value}"));
            let mut lines = [first].into_iter().chain(headers).chain(body.lines().map(Into::into));
            lines.try_for_each(|line| writeln!(f, "{mark} {line}"))
        };
        if let Some(Request { method, url, message }) = &self.request {
            quote('>', format!("{method} {url}"), message)?;
        }
        let ending = match &self.response {
            Ok(Response { status, message }) => {
                quote('<', status.to_string(), message)?;
                match status {
                    200..300 => "Delivered".to_owned(),
                    300..400 => "Failed: redirects are not followed".to_owned(),
                    _ => format!("Failed: the answer was {status}"),
                }
            }
            Err(cause) => format!("Failed: {cause}"),
        };
        writeln!(f, "{} {ending}", self.at.utc().format("%F %T UTC"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_read_from_any_header_that_names_one() {
        let now = DateTime::from_timestamp(1_000_000_000, 0).unwrap().into();
        let wait = |headers: &[(&str, &str)]| {
            let headers = headers.iter().map(|(name, value)| (name.to_string(), value.to_string()));
            let message = Message { headers: headers.collect(), body: String::new() };
            Response { status: 429, message }.asks_to_wait(now).map(|wait| wait.as_secs())
        };
        let reset = ("x-ratelimit-reset", "1000000090");
        assert_eq!(wait(&[("retry-after", "30"), reset]), Some(30));
        assert_eq!(wait(&[("retry-after", "Sun, 09 Sep 2001 01:47:40 GMT")]), Some(60));
        assert_eq!(wait(&[("retry-after", "99999999999999")]), Some(86_400));
        assert_eq!(wait(&[("x-ratelimit-remaining", "0"), reset]), Some(90));
        assert_eq!(wait(&[("x-ratelimit-remaining", "7"), reset]), None);
    }
}

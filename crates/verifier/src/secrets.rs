//! The one place that knows what a credential looks like.

use std::collections::BTreeSet;

use aho_corasick::{AhoCorasick, MatchKind};
use contract_model::fixture::scalar_text;
use serde_json::Value;
use url::{Url, form_urlencoded};

use crate::{
    Headers, Settings,
    http::{Content, Exchange, cookie_pairs, form_value},
};

pub const MASK: &str = "***";

/// A shorter value would be found inside other words.
const MIN_LENGTH: usize = 4;

/// How the names of credentials end, without case and punctuation.
const ENDINGS: [&str; 15] = [
    "accesskey",
    "apikey",
    "assertion",
    "auth",
    "authorization",
    "cookie",
    "credentials",
    "password",
    "privatekey",
    "secret",
    "secretkey",
    "sessionid",
    "signature",
    "token",
    "verifier",
];

pub fn is_sensitive(name: &str) -> bool {
    let name = name.to_lowercase().replace(['-', '_'], "");
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// A URL that may be shown.
pub fn without_credentials(url: &Url) -> String {
    let mut shown = url.clone();
    let _ = (shown.set_username(""), shown.set_password(None));
    let mut secrets = Secrets::default();
    secrets.add_url(&shown);
    secrets.masker()(shown.as_str())
}

/// The values to hide, wherever they turn up: an error message may quote a token.
#[derive(Default)]
pub struct Secrets(BTreeSet<String>);

impl Secrets {
    pub fn of(settings: &Settings, exchanges: &[Exchange]) -> Self {
        let mut secrets = Self::within(exchanges);
        let is_private = |name: &str| {
            !["accept", "content-", "host", "user-agent"].iter().any(|it| name.starts_with(it))
        };
        secrets.add_headers(&settings.headers, is_private);
        for scope in settings.scopes.values().flatten() {
            secrets.add_headers(&scope.headers, is_private);
            scope.metadata.values().for_each(|value| secrets.add_value(value, true));
        }
        secrets
    }

    pub fn within(exchanges: &[Exchange]) -> Self {
        let mut secrets = Self::default();
        for exchange in exchanges {
            secrets.add_url(&exchange.request.url);
            secrets.add_content(&exchange.request.content);
            exchange.response.iter().for_each(|response| secrets.add_content(&response.content));
            exchange.location().iter().for_each(|url| secrets.add_url(url));
        }
        secrets
    }

    /// A function that hides them all in one pass over a text.
    pub fn masker(self) -> impl Fn(&str) -> String {
        let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&self.0);
        let masks = vec![MASK; self.0.len()];
        move |text| {
            finder.as_ref().map_or_else(|_| MASK.to_owned(), |it| it.replace_all(text, &masks))
        }
    }

    fn add(&mut self, secret: &str) {
        if secret.len() >= MIN_LENGTH {
            let in_json = Value::from(secret).to_string();
            let in_form = String::from_iter(form_urlencoded::byte_serialize(secret.as_bytes()));
            let in_path = in_form.replace('+', "%20").replace("%7E", "~").replace('*', "%2A");
            self.0.extend([secret.into(), in_json[1..in_json.len() - 1].into(), in_form, in_path]);
        }
    }

    fn add_headers(&mut self, headers: &Headers, is_secret: impl Fn(&str) -> bool) {
        for (name, lines) in headers.iter().filter(|(name, _)| is_secret(name)) {
            for line in lines {
                match name.as_str() {
                    "cookie" => cookie_pairs(line).for_each(|(_, value)| self.add(value)),
                    "set-cookie" => {
                        cookie_pairs(line).take(1).for_each(|(_, value)| self.add(value))
                    }
                    // The token after a scheme such as `Bearer` may be quoted alone.
                    _ => line.splitn(2, ' ').skip(1).chain([&**line]).for_each(|it| self.add(it)),
                }
            }
        }
    }

    fn add_content(&mut self, content: &Content) {
        self.add_headers(&content.headers, is_sensitive);
        // A body may be JSON whatever its content type says.
        let body = serde_json::from_slice(&content.body).ok().or_else(|| content.value().ok()?);
        body.iter().for_each(|body| self.add_value(body, false));
    }

    fn add_url(&mut self, url: &Url) {
        url.password().iter().for_each(|password| self.add(password));
        for encoded in [url.query(), url.fragment()].into_iter().flatten() {
            let fields = form_value(encoded.as_bytes());
            self.add_value(&fields, false);
            // OAuth's authorization code; in a body, `code` is most often an error's.
            self.add_value(&fields["code"], true);
        }
    }

    fn add_value(&mut self, value: &Value, is_secret: bool) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.add_value(item, is_secret)),
            Value::Object(members) => {
                members
                    .iter()
                    .for_each(|(name, it)| self.add_value(it, is_secret || is_sensitive(name)));
            }
            Value::String(_) | Value::Number(_) if is_secret => {
                self.add(&scalar_text(value).unwrap_or_default());
            }
            _ => {}
        }
    }
}

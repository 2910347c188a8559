//! A request as a fixture writes it: with references for ids, and without credentials.

use std::collections::BTreeSet;

use contract_model::fixture::{self, Fields, Known, List, Scalar, scalar_text};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::form_urlencoded;

use super::links::{Links, Spot, key};
use crate::{
    http::{Content, Request},
    names::escaped,
    secrets::is_sensitive,
};

/// Any other header may be a credential, whatever its name.
const KEPT_HEADERS: [&str; 5] =
    ["accept", "accept-language", "content-type", "prefer", "x-client-platform"];
/// A shorter secret, such as a cookie's `dark`, is taken for one only under a credential's name.
const MIN_SECRET_LENGTH: usize = 8;

/// A file is kept for longer than a report is, so more names count here.
pub fn is_credential(name: &str) -> bool {
    let more = [
        "cvc",
        "cvv",
        "jwt",
        "otp",
        "pass",
        "passphrase",
        "passwd",
        "pin",
        "pwd",
        "session",
        "sig",
    ];
    let singular = name.strip_suffix('s').unwrap_or(name);
    is_sensitive(name) || is_sensitive(singular) || more.contains(&&*name.to_lowercase())
}

/// Why a request's body cannot be written down.
pub fn obstacle(content: &Content) -> Option<&'static str> {
    let kind = content.media_type().unwrap_or_default();
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    match (str::from_utf8(&content.body), content.value()) {
        (Err(_), _) => Some("its body is not text"),
        _ if kind.starts_with("multipart/") => Some("its body is multipart"),
        (_, Err(_)) => Some("its body is not the JSON that its type says"),
        (Ok(text), Ok(Some(Value::String(_))))
            if text.split(|c| !is_word(c)).any(is_credential) =>
        {
            Some("its text may hold a credential")
        }
        _ => None,
    }
}

pub struct Writer<'a> {
    pub mask: &'a dyn Fn(&str) -> String,
    pub kept_headers: &'a [String],
    pub known: Known,
    pub links: Links,
    /// The keys of `$scope.key` that stand for credentials.
    pub scope_keys: BTreeSet<String>,
    /// The headers with credentials that were left out.
    pub headers: BTreeSet<String>,
}

impl Writer<'_> {
    pub fn request(
        &mut self,
        path: &str,
        Request { method, url, content }: &Request,
    ) -> fixture::Request {
        let mut written = fixture::Request { method: method.clone(), ..Default::default() };
        let mut previous = "";
        for segment in path.split('/').skip(1) {
            let decoded = percent_decode_str(segment).decode_utf8_lossy();
            let reference = self.reference(&decoded, Spot::After { segment: previous });
            written.path += &format!("/{}", reference.unwrap_or_else(|| self.literal(segment)));
            previous = segment;
        }
        written.query = self.fields(url.query().unwrap_or_default().as_bytes(), &["key", "code"]);
        let is_linked = written.path.contains('$');
        if !is_linked && let Some(link) = self.links.reference(url.as_str(), Spot::Named("link")) {
            (written.path, written.query) = (link, Fields::new());
        }
        for name in content.headers.keys() {
            let value = self.header(name, &content.header(name).unwrap_or_default());
            written.headers.extend(value.map(|it| (name.clone(), List(vec![Scalar(it)]))));
        }
        match (content.media_type().unwrap_or_default(), content.value().ok().flatten()) {
            (_, None) => {}
            (kind, _) if kind.ends_with("urlencoded") => {
                written.form = Some(self.fields(&content.body, &["code"]))
            }
            (kind, Some(Value::String(text))) if !kind.ends_with("json") => {
                written.text = Some(self.literal(&(self.mask)(&text)));
            }
            (_, Some(json)) => written.body = Some(self.json("", &json, false)),
        }
        written
    }

    fn header(&mut self, name: &str, line: &str) -> Option<String> {
        let is_kept = KEPT_HEADERS.contains(&name)
            || name.ends_with("version")
            || self.kept_headers.iter().any(|kept| kept == name);
        if is_credential(name) {
            let (scheme, token) = line.split_at(line.find(' ').map_or(0, |at| at + 1));
            let reference = self.links.reference(token, Spot::Named(name));
            self.headers.extend((reference.is_none() && name != "cookie").then(|| name.to_owned()));
            return reference.map(|reference| format!("{scheme}{reference}"));
        }
        (is_kept && line != "*/*").then(|| self.text(name, line, false))
    }

    fn fields(&mut self, encoded: &[u8], secret_names: &[&str]) -> Fields {
        let mut fields = Fields::new();
        for (name, value) in form_urlencoded::parse(encoded) {
            let value = self.text(&name, &value, secret_names.contains(&&*name));
            fields.entry(name.into_owned()).or_default().0.push(Scalar(value));
        }
        fields
    }

    fn json(&mut self, name: &str, value: &Value, is_secret: bool) -> Value {
        let is_secret = is_secret || is_credential(name);
        match value {
            Value::Array(items) => items.iter().map(|it| self.json(name, it, is_secret)).collect(),
            Value::Object(members) => {
                members.iter().map(|(name, it)| (name, self.json(name, it, is_secret))).collect()
            }
            Value::String(_) | Value::Number(_) => {
                let text = scalar_text(value).unwrap_or_default();
                let written = self.text(name, &text, is_secret);
                if written == text { value.clone() } else { written.into() }
            }
            other => other.clone(),
        }
    }

    fn text(&mut self, name: &str, value: &str, is_secret: bool) -> String {
        let is_secret = !value.is_empty() && (is_secret || is_credential(name));
        let reference = self.reference(value, Spot::Named(name));
        reference
            .or_else(|| is_secret.then(|| self.in_scope(name)))
            .unwrap_or_else(|| self.literal(value))
    }

    /// To an earlier response's value, or else to the scope for what is known to be a secret.
    fn reference(&mut self, value: &str, spot: Spot) -> Option<String> {
        let (Spot::After { segment: name } | Spot::Named(name)) = spot;
        let hidden = value.len().saturating_sub((self.mask)(value).replace(crate::MASK, "").len());
        let is_secret = hidden >= MIN_SECRET_LENGTH && (self.mask)(value) != value;
        self.links.reference(value, spot).or_else(|| is_secret.then(|| self.in_scope(name)))
    }

    fn in_scope(&mut self, name: &str) -> String {
        self.scope_keys.insert(key(name));
        format!("$scope.{}", key(name))
    }

    fn literal(&self, text: &str) -> String {
        escaped(text, |group| self.known.is_group(group))
    }
}

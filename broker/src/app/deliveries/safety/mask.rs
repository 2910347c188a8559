//! The one place that hides secrets from whatever is shown or logged.

use std::cmp::Reverse;

use itertools::Itertools;
use serde_json::Value;

use crate::app::deliveries::webhooks::placeholders::{Escape, names_a_secret};

pub const STARS: &str = "**********";

const CREDENTIAL_WORDS: [&str; 6] = ["token", "secret", "password", "apikey", "api_key", "api-key"];

/// Secret values, in every spelling in which the broker sends them.
#[derive(Default)]
pub struct Mask(Vec<String>);

impl Mask {
    pub fn add(&mut self, secret: &str) {
        self.0.extend(Escape::ALL.map(|escape| escape.apply(secret)));
        self.0.retain(|spelling| !spelling.is_empty());
        // Longest first, so that a secret within another leaves no rest.
        self.0.sort_by_key(|spelling| Reverse(spelling.len()));
    }

    pub fn holds(&self, value: &str) -> bool {
        self.0.iter().any(|secret| secret == value)
    }

    pub fn apply(&self, text: &str) -> String {
        self.0.iter().dedup().fold(text.to_owned(), |text, secret| text.replace(secret, STARS))
    }

    /// Replaces a credential that was typed in, and remembers it. One that only names a secret stays.
    pub fn hide(&mut self, value: &mut String) {
        if !value.is_empty() && !names_a_secret(value) {
            self.add(value);
            // What follows a scheme such as `Bearer` may come back alone.
            self.add(value.split_once(' ').unwrap_or_default().1);
            STARS.clone_into(value);
        }
    }
}

fn is_credential(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name == "sig" || CREDENTIAL_WORDS.iter().any(|word| name.contains(word))
}

pub fn is_credential_header(name: &str) -> bool {
    is_credential(name) || ["auth", "cookie", "key"].iter().any(|word| name.contains(word))
}

/// Hides the credentials in a URL's query, or in a form.
pub fn in_query(text: &str, mask: &mut Mask) -> String {
    let pieces = text.split_inclusive(['?', '&']).map(|piece| {
        let pair = piece.trim_end_matches(['?', '&']);
        match pair.split_once('=') {
            Some((name, value)) if is_credential(name) && !name.contains([' ', '/']) => {
                let mut value = value.to_owned();
                mask.hide(&mut value);
                format!("{name}={value}{}", &piece[pair.len()..])
            }
            _ => piece.to_owned(),
        }
    });
    pieces.collect()
}

/// Hides the credentials in JSON, in JSON text, or in a form.
pub fn in_body(body: &mut Value, mask: &mut Mask) {
    let Value::String(text) = body else { return in_json(body, mask) };
    match text.parse::<Value>() {
        Ok(json) => {
            let mut hidden = json.clone();
            in_json(&mut hidden, mask);
            if hidden != json {
                *text = hidden.to_string();
            }
        }
        Err(_) => *text = in_query(text, mask),
    }
}

fn in_json(value: &mut Value, mask: &mut Mask) {
    match value {
        Value::Object(members) => members.iter_mut().for_each(|(name, member)| match member {
            Value::String(text) if is_credential(name) => mask.hide(text),
            _ => in_json(member, mask),
        }),
        Value::Array(items) => items.iter_mut().for_each(|item| in_json(item, mask)),
        _ => {}
    }
}

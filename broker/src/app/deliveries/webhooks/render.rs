//! Turns a webhook and an event into a call.

use std::collections::HashMap;

use base64::prelude::*;
use contract_store::{
    Db, Time,
    deliveries::{Secret, WebhookSettings},
};
use hmac::{Hmac, KeyInit, Mac};
use itertools::Itertools;
use serde_json::Value;
use sha2::Sha256;

use super::{
    Template,
    parameters::Parameters,
    placeholders::{self, Escape, Placeholder},
};
use crate::{
    app::deliveries::{call::Call, safety::Vault, secrets},
    error::Result,
    http::Links,
};

/// All that a call needs from the database.
pub struct Order {
    /// The receiver can tell a repeated delivery by it.
    id: String,
    settings: WebhookSettings,
    parameters: Parameters,
    secrets: Vec<(String, Option<Secret>)>,
}

impl Order {
    pub fn gather(
        db: &mut Db,
        id: String,
        settings: WebhookSettings,
        parameters: Parameters,
    ) -> Result<Self> {
        let names = super::secret_names(&settings).into_iter();
        let secrets =
            names.map(|name| db.secret(&name).map(|found| (name, found))).try_collect()?;
        Ok(Self { id, settings, parameters, secrets })
    }

    pub fn call(&self, vault: &Vault, links: &Links) -> Result<Call, String> {
        let mut template = super::unseal(&self.settings, vault)?;
        let (target, mut mask) = (template.target()?, template.masked().1);
        let mut secrets = HashMap::new();
        for (name, secret) in &self.secrets {
            let secret = secret.as_ref().ok_or_else(|| format!("there is no secret `{name}`"))?;
            let value = secrets::reveal(secret, vault, &target)?;
            mask.add(&value);
            secrets.insert(name.as_str(), value);
        }
        let parameters = self.parameters.clone().under(&links.for_others(&self.settings.base_url));
        let fill = |text: &str, escape: Escape| {
            placeholders::fill(text, |placeholder| match placeholder {
                Placeholder::Parameter(name) => escape.apply(parameters.get(name)),
                // Chat services have secret paths of several segments.
                Placeholder::Secret(name) => {
                    let escape = if escape == Escape::Url { Escape::Path } else { escape };
                    escape.apply(secrets.get(name).map_or("", String::as_str))
                }
            })
        };
        let (body, escape) = body(&mut template, &parameters);
        let headers = template.headers.iter();
        let mut call = Call {
            method: template.method.clone(),
            url: fill(&template.url, Escape::Url).parse().map_err(|_| "the URL is not valid")?,
            headers: headers.map(|(name, it)| (name.clone(), fill(it, Escape::Header))).collect(),
            body: escape.map_or(body.clone(), |escape| fill(&body, escape)),
            mask,
        };
        if let Some(username) = &template.username {
            let password = fill(template.password.as_deref().unwrap_or_default(), Escape::Text);
            call.log_in(&fill(username, Escape::Text), &password);
        }
        call.set_header("webhook-id", &self.id);
        if let Some(name) = &self.settings.signing_secret {
            let timestamp = Time::now().utc().timestamp();
            let signature = signature(&secrets[name.as_str()], &self.id, timestamp, &call.body);
            call.set_header("webhook-timestamp", timestamp.to_string());
            call.set_header("webhook-signature", signature);
        }
        Ok(call)
    }
}

/// The body's text, and how values are escaped in it if it has placeholders.
fn body(template: &mut Template, parameters: &Parameters) -> (String, Option<Escape>) {
    let (text, is_template) = match &template.body {
        Value::Null if parameters.is_about_a_contract() => return (String::new(), None),
        Value::Null => (parameters.to_json(), false),
        Value::String(text) => (text.clone(), true),
        json => (json.to_string(), true),
    };
    let is_json = !template.body.is_string() || text.trim_start().starts_with(['{', '[']);
    let usual = if is_json { "application/json" } else { "application/x-www-form-urlencoded" };
    let media_type = template.headers.entry("content-type".to_owned()).or_insert(usual.to_owned());
    let is = |word| media_type.to_ascii_lowercase().contains(word);
    let escape = match () {
        () if is_json || is("json") => Escape::Json,
        () if is("urlencoded") => Escape::Url,
        () if is("xml") || is("html") => Escape::Xml,
        () => Escape::Text,
    };
    (text, is_template.then_some(escape))
}

/// As the Standard Webhooks specification has it, so that its libraries can check it.
fn signature(secret: &str, id: &str, timestamp: i64, body: &str) -> String {
    let decoded = secret.strip_prefix("whsec_").and_then(|key| BASE64_STANDARD.decode(key).ok());
    let key = decoded.as_deref().unwrap_or(secret.as_bytes());
    let mut mac = Hmac::<Sha256>::new_from_slice(key).expect("a key may have any length");
    mac.update(format!("{id}.{timestamp}.{body}").as_bytes());
    format!("v1,{}", BASE64_STANDARD.encode(mac.finalize().into_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected value is from `openssl dgst -sha256 -hmac`.
    #[test]
    fn a_signature_covers_id_time_and_body() {
        let expected = "v1,H1jMkEmqBFRJje1o5KAWpGjg54bsYv3Q2E6lzB62cPg=";
        assert_eq!(signature("a key", "id", 1_700_000_000, "{}"), expected);
        assert_eq!(signature("whsec_YSBrZXk=", "id", 1_700_000_000, "{}"), expected);
    }
}

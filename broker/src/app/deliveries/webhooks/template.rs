//! A webhook's request, before its placeholders are filled.

use std::collections::BTreeMap;

use contract_model::{Fault, text::did_you_mean};
use reqwest::header::{HeaderName, HeaderValue};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use super::{
    parameters::NAMES,
    placeholders::{self, Placeholder},
};
use crate::app::deliveries::safety::{
    Guard,
    mask::{self, Mask, STARS},
};

const METHODS: [&str; 5] = ["POST", "PUT", "PATCH", "GET", "DELETE"];
/// They would change where a request goes, or where it ends.
const OWN_HEADERS: [&str; 4] = ["host", "content-length", "transfer-encoding", "connection"];
const LARGEST_KB: usize = 256;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Template {
    pub method: String,
    pub url: String,
    /// By name in lower case.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    /// A string is sent as it is, and anything else as JSON.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub body: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub username: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
}

impl Template {
    pub fn from_json(json: &str) -> Self {
        serde_json::from_str(json).unwrap_or_default()
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a template has a JSON form")
    }

    /// The URL with a word for each placeholder. Its origin is that of every call.
    pub fn target(&self) -> Result<Url, String> {
        let with = |word: &str| Url::parse(&placeholders::fill(&self.url, |_| word.to_owned()));
        let url = with("a").map_err(|error| format!("is not a URL ({error})"))?;
        if !url.username().is_empty() || url.password().is_some() {
            Err("must not hold credentials; give them as the username and password".to_owned())
        } else if url.has_host() && with("").ok().is_none_or(|it| it.authority() != url.authority())
        {
            Err("must not have a placeholder in its host".to_owned())
        } else {
            Ok(url)
        }
    }

    /// `POST ci.example.com`.
    pub fn title(&self) -> String {
        format!("{} {}", self.method, self.target().as_ref().map_or("", Url::authority))
    }

    /// Gives the target if nothing is wrong.
    pub fn check(&self, guard: &Guard) -> Result<Url, Vec<Fault>> {
        let mut faults = Vec::new();
        let mut fault = |place: &str, cause: String| faults.push(Fault::new(place, cause));
        let json = self.to_json();
        if json.len() > LARGEST_KB << 10 {
            return Err(vec![Fault::new("request", format!("is larger than {LARGEST_KB} KB"))]);
        }
        if !METHODS.contains(&self.method.as_str()) {
            fault("request.method", format!("must be one of {}", METHODS.join(", ")));
        }
        for (name, value) in &self.headers {
            if HeaderName::try_from(name).is_err() || HeaderValue::try_from(value).is_err() {
                fault("request.headers", format!("`{name}` is not a valid header"));
            } else if OWN_HEADERS.contains(&name.as_str()) {
                fault("request.headers", format!("`{name}` is set by the broker"));
            }
        }
        for placeholder in placeholders::all(&json) {
            if let Placeholder::Parameter(name) = placeholder
                && !NAMES.contains(&name)
            {
                let hint = did_you_mean(name, NAMES.iter().copied());
                fault("request", format!("there is no parameter `{name}`{hint}"));
            }
        }
        let target = self.target().and_then(|url| guard.route(&url).map(|_| url));
        let target = target.map_err(|cause| fault("request.url", cause)).ok();
        target.filter(|_| faults.is_empty()).ok_or(faults)
    }

    /// The template without the credentials that were typed into it, and those credentials.
    pub fn masked(&self) -> (Self, Mask) {
        let (mut shown, mut mask) = (self.clone(), Mask::default());
        shown.url = mask::in_query(&self.url, &mut mask);
        mask::in_body(&mut shown.body, &mut mask);
        let headers = shown.headers.iter_mut().filter(|(name, _)| mask::is_credential_header(name));
        headers.map(|(_, value)| value).chain(&mut shown.password).for_each(|it| mask.hide(it));
        (shown, mask)
    }

    /// Clients send back what they were shown, and leave out a password that is to stay. Only
    /// the same origin inherits credentials: otherwise an edit could fetch them.
    pub fn inherit_credentials(&mut self, old: &Self) {
        let origin = |template: &Self| template.target().ok().map(|url| url.origin());
        if origin(self) != origin(old) {
            return;
        }
        let shown = old.masked().0;
        if self.url == shown.url {
            self.url.clone_from(&old.url);
        }
        if self.body == shown.body {
            self.body.clone_from(&old.body);
        }
        if self.password.as_ref().is_none_or(|password| password == STARS) {
            self.password.clone_from(&old.password);
        }
        for (name, value) in self.headers.iter_mut().filter(|(_, value)| *value == STARS) {
            value.clone_from(old.headers.get(name).unwrap_or(&value.clone()));
        }
    }
}

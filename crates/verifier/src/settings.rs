use std::{collections::BTreeMap, num::NonZeroUsize, time::Duration};

use contract_model::{
    fixture::{Values, Variant},
    formula::Address,
    text::did_you_mean,
};
use reqwest::Certificate;
use url::Url;

use crate::{Chaos, Headers};

/// Where the provider is, and how to talk to it.
#[derive(Clone)]
pub struct Settings {
    /// Requests' paths are added to this URL's.
    pub provider_url: Url,
    /// Where messages are asked for; the provider's URL unless given.
    pub message_url: Option<Url>,
    pub state_change: Option<StateChange>,
    /// Replace those of any request.
    pub headers: Headers,
    /// Each scope, or why it cannot be used.
    pub scopes: BTreeMap<String, Result<Scope, String>>,
    /// The scope of the cases that name none.
    pub default_scope: Option<String>,
    pub variants: Vec<Variant>,
    pub timeout: Duration,
    pub concurrency: NonZeroUsize,
    /// To trust beside the system's.
    pub authorities: Vec<Certificate>,
    pub accepts_any_certificate: bool,
    pub is_production: bool,
    /// Lets scenarios run on a host that is not loopback.
    pub allows_remote: bool,
    pub chaos: Option<Chaos>,
}

#[derive(Clone)]
pub struct StateChange {
    pub url: Url,
    pub as_query: bool,
    pub tears_down: bool,
}

/// What belongs to a tenant or a user. It stays with the verifier, and is masked in reports.
#[derive(Clone, Default)]
pub struct Scope {
    pub headers: Headers,
    pub metadata: Values,
}

impl Default for Settings {
    /// As they stand, they suit a run that sends nothing.
    fn default() -> Self {
        Self {
            provider_url: "http://localhost".parse().expect("it is a URL"),
            message_url: None,
            state_change: None,
            headers: Headers::new(),
            scopes: BTreeMap::new(),
            default_scope: None,
            variants: Vec::new(),
            timeout: Duration::from_secs(30),
            concurrency: NonZeroUsize::new(16).expect("it is not zero"),
            authorities: Vec::new(),
            accepts_any_certificate: false,
            is_production: false,
            allows_remote: false,
            chaos: None,
        }
    }
}

impl Settings {
    /// The scope with this name, or else the default one.
    pub(crate) fn scope(&self, name: Option<&String>) -> Result<Option<&Scope>, String> {
        let Some(name) = name.or(self.default_scope.as_ref()) else { return Ok(None) };
        let scope = self.scopes.get(name).ok_or_else(|| {
            let hint = did_you_mean(name, self.scopes.keys().map(String::as_str));
            format!("the verifier's settings have no scope `{name}`{hint}")
        })?;
        scope.as_ref().map(Some).map_err(|cause| format!("the scope `{name}` is unusable: {cause}"))
    }

    /// The URL of an address, which must be on the provider's origin.
    pub(crate) fn locate(&self, Address { text, is_link }: &Address) -> Result<Url, String> {
        let base = &self.provider_url;
        let url = match text.trim_start_matches('/') {
            _ if *is_link => base.join(text),
            "" => Ok(base.clone()),
            path => format!("{}/{path}", base.as_str().trim_end_matches('/')).parse(),
        };
        let mut url = url.map_err(|error| format!("`{text}` is not a URL: {error}"))?;
        // A WebSocket starts as a request to the same place.
        if let Some(ending) = url.scheme().strip_prefix("ws") {
            let _ = url.set_scheme(&format!("http{ending}"));
        }
        if url.origin() != base.origin() {
            return Err(format!(
                "`{text}` is not on the provider's origin, so it was not asked for"
            ));
        }
        Ok(url)
    }

    pub(crate) fn urls(&self) -> impl Iterator<Item = &Url> {
        let states = self.state_change.as_ref().map(|change| &change.url);
        [Some(&self.provider_url), self.message_url.as_ref(), states].into_iter().flatten()
    }
}

//! From what the user wrote to what the verifier takes.

use std::{num::NonZeroUsize, time::Duration};

use contract_verifier::{Filter, Headers, Settings, StateChange, is_same_place};
use reqwest::header::{HeaderName, HeaderValue};
use url::Url;

use super::{config::Config, options::Filters};
use crate::{
    failure::{Failure, Result},
    sources::files,
};

const MAX_CONCURRENCY: NonZeroUsize = NonZeroUsize::new(256).unwrap();

pub fn required<'a>(value: &'a Option<String>, flag: &str) -> Result<&'a str> {
    let missing = || Failure::Usage(format!("give --{flag}, or set it in contract.toml"));
    value.as_deref().ok_or_else(missing)
}

pub fn settings(config: &Config, allows_remote: bool) -> Result<Settings> {
    let options = &config.options;
    let mut provider_url = url(required(&options.provider_url, "provider-url")?, "provider-url")?;
    if provider_url.query().is_some() || provider_url.fragment().is_some() {
        return Err(Failure::Usage("--provider-url must not have a `?` or a `#`".to_owned()));
    }
    if let Some(base) = &options.base_path {
        let root = provider_url.path().trim_end_matches('/');
        provider_url.set_path(&format!("{root}/{}", base.trim_start_matches('/')));
    }
    let state_url =
        options.state_change_url.as_ref().map(|it| url(it, "state-change-url")).transpose()?;
    let mut production = config.production_urls.iter().filter_map(|url| url.parse::<Url>().ok());
    let is_production = config.is_production
        || production
            .any(|it| state_url.iter().chain([&provider_url]).any(|url| is_same_place(url, &it)));
    let usual = Settings::default();
    Ok(Settings {
        provider_url,
        message_url: options.message_url.as_ref().map(|it| url(it, "message-url")).transpose()?,
        state_change: state_url.map(|url| StateChange {
            url,
            as_query: options.state_change_as_query,
            tears_down: options.state_change_teardown,
        }),
        headers: options.header.iter().map(|line| header(line)).collect::<Result<Headers>>()?,
        scopes: config.scopes.clone(),
        default_scope: options.scope.clone(),
        variants: config.variants.clone(),
        timeout: options.request_timeout.map_or(usual.timeout, Duration::from_millis),
        concurrency: options.concurrency.unwrap_or(usual.concurrency).min(MAX_CONCURRENCY),
        authorities: options
            .ca_cert
            .as_deref()
            .map(files::certificates)
            .transpose()?
            .unwrap_or_default(),
        accepts_any_certificate: options.disable_ssl_verification,
        is_production,
        allows_remote,
        chaos: None,
    })
}

pub fn filter(filters: &Filters) -> Filter {
    // Webhook templates leave these variables empty.
    let pattern = |it: &Option<regex::Regex>| it.clone().filter(|it| !it.as_str().is_empty());
    Filter {
        consumers: filters.filter_consumer.clone(),
        description: pattern(&filters.filter_description),
        state: pattern(&filters.filter_state),
        without_states: filters.filter_no_state,
        ids: filters.case.clone(),
    }
}

fn url(text: &str, flag: &str) -> Result<Url> {
    let url = text.parse().ok().filter(|url: &Url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| {
        Failure::Usage(format!("--{flag} must be a URL that starts with http:// or https://"))
    })
}

/// `Name: value`, or `Name=value` as Pact's verifier takes it.
fn header(line: &str) -> Result<(String, Vec<String>)> {
    let parts = line.split_once([':', '=']).map(|(name, value)| (name.trim(), value.trim()));
    match parts
        .map(|(name, value)| (name.parse::<HeaderName>(), HeaderValue::from_str(value), value))
    {
        Some((Ok(name), Ok(_), value)) => Ok((name.to_string(), vec![value.to_owned()])),
        _ => Err(Failure::Usage("--header takes `Name: value`, on one line".to_owned())),
    }
}

//! Contracts from the broker.

use contract_model::{fixture::PinnedFixtures, pact::Pact, text::did_you_mean};
use contract_verifier::{Loader, Original, without_credentials};
use itertools::Itertools;
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use url::Url;

use super::{
    Found,
    options::{Options, Publishing},
};
use crate::{
    client::{Broker, resource},
    failure::{Failure, Result},
    printer::Printer,
    sources::contracts::is_alike,
};

/// The contracts that the broker selects for this provider.
pub fn selected(
    broker: &Broker,
    options: &Options,
    publishing: &Publishing,
    printer: &Printer,
) -> Result<Vec<Found>> {
    let (provider, branch) = (options.provider()?, publishing.branch());
    // The broker knows a provider only from its first contract on.
    if broker.find::<Value>(broker.url(&["pacticipants", provider]))?.is_none() {
        return none(broker, provider, printer);
    }
    let mut question = json!({
        "contractKinds": ["pact", "fixtures"],
        "consumerVersionSelectors": selectors(options, branch.as_deref()),
        "includePendingStatus": options.enable_pending || options.include_wip_pacts_since.is_some(),
        "providerVersionTags": publishing.provider_tags,
    });
    if let Some(branch) = branch {
        question["providerVersionBranch"] = branch.into();
    }
    if let Some(date) = &options.include_wip_pacts_since {
        question["includeWipPactsSince"] = date.as_str().into();
    }
    let url = broker.url(&["pacts", "provider", provider, "for-verification"]);
    let answer: Value = broker.send(Method::POST, url, &question)?;
    let items =
        answer["_embedded"]["pacts"].as_array().ok_or_else(|| unreadable("no list of pacts"))?;
    let notices = items.iter().filter_map(|it| it["verificationProperties"]["notices"].as_array());
    let warnings =
        notices.flatten().filter_map(|it| it["text"].as_str()?.strip_prefix("Warning: "));
    warnings.unique().for_each(|warning| printer.warning(warning));
    if items.is_empty() {
        return none(broker, provider, printer);
    }
    let fetch = |item: &Value| {
        let url =
            link(&item["_links"], "self").ok_or_else(|| unreadable("a contract without a link"))?;
        let is_pending = item["verificationProperties"]["pending"] == true;
        // Another kind of broker may ignore the case of names.
        Ok(Found { is_pending, ..one(broker, provider, &url, is_alike)? })
    };
    items.iter().map(fetch).collect()
}

/// No contracts, with a word on why: the name or the broker may be the wrong one.
fn none(broker: &Broker, provider: &str, printer: &Printer) -> Result<Vec<Found>> {
    let list: Value = broker.get(broker.url(&["pacticipants"]))?;
    let applications = resource::items(&list, "/_embedded/pacticipants");
    let names = applications.iter().filter_map(|it| it["name"].as_str());
    let lack = if names.clone().contains(&provider) {
        format!("no contracts with `{provider}` for the selected consumer versions")
    } else {
        format!("no application `{provider}`{}", did_you_mean(provider, names))
    };
    printer.warning(format!("the broker at {} has {lack}", without_credentials(&broker.url(&[]))));
    Ok(Vec::new())
}

/// `Shop` and `shop` can be two applications, and a result for one must not come from the other.
pub fn at(broker: &Broker, provider: &str, url: &Url) -> Result<Found> {
    one(broker, provider, url, |a, b| a == b)
}

/// Another kind of broker has no registry, and no fixture sets either.
pub fn loader(broker: &Broker) -> Result<Loader> {
    Ok(Loader::new(
        broker.find(broker.url(&["api", "registry", "identities"]))?.unwrap_or_default(),
    ))
}

fn selectors(options: &Options, branch: Option<&str>) -> Vec<Value> {
    let given = options.consumer_version_selectors.iter();
    let given = given.flat_map(|it| it.as_array().cloned().unwrap_or_else(|| vec![it.clone()]));
    let mut selectors = given.collect_vec();
    if selectors.is_empty() {
        selectors.extend([json!({"mainBranch": true}), json!({"deployedOrReleased": true})]);
        selectors.extend(branch.map(|_| json!({"matchingBranch": true})));
    }
    selectors
}

/// What tells the kinds of contract apart, and what the broker adds to either.
#[derive(Deserialize)]
struct Envelope {
    consumer: Value,
    #[serde(default, rename = "_links")]
    links: Value,
}

fn one(
    broker: &Broker,
    provider: &str,
    url: &Url,
    is_same: fn(&str, &str) -> bool,
) -> Result<Found> {
    let text = String::from(Box::<str>::from(broker.get::<Box<RawValue>>(url.clone())?));
    let shown = without_credentials(url);
    let faulty = |cause| unreadable(&format!("a contract that cannot be read at {shown}: {cause}"));
    let misread = |error: serde_json::Error| faulty(error.to_string());
    let Envelope { consumer, links } = serde_json::from_str(&text).map_err(misread)?;
    let (meant_for, original) = if consumer.is_string() {
        let pinned: PinnedFixtures = serde_json::from_str(&text).map_err(misread)?;
        (pinned.set.provider.clone(), Original::Fixtures(pinned.into()))
    } else {
        let meant_for = Pact::parse(&text).map_err(|it| faulty(it.iter().join("; ")))?.provider;
        (meant_for, Original::Pact(text))
    };
    if !is_same(&meant_for, provider) {
        return Err(Failure::Usage(format!(
            "{shown} is a contract with {meant_for}, not {provider}"
        )));
    }
    let version = links["pb:consumer-version"]["name"].as_str();
    Ok(Found {
        original,
        source: version.map_or_else(|| shown.clone(), |version| format!("version {version}")),
        is_pending: false,
        arguments: vec!["--pact-url".to_owned(), shown],
        results_url: link(&links, "pb:publish-verification-results"),
    })
}

fn link(links: &Value, relation: &str) -> Option<Url> {
    links[relation]["href"].as_str()?.parse().ok()
}

fn unreadable(what: &str) -> Failure {
    Failure::Broker(format!("the broker answered with {what}"))
}

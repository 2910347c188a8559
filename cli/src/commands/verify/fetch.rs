//! Contracts from the broker.

use contract_model::{fixture::PinnedFixtures, pact::Pact};
use contract_verifier::{Loader, without_credentials};
use itertools::Itertools;
use reqwest::Method;
use serde_json::{Value, json};
use url::Url;

use super::{Found, options::Options};
use crate::{
    client::Broker,
    failure::{Failure, Result},
    printer::Printer,
};

/// The contracts that the broker selects for this provider.
pub fn selected(
    broker: &Broker,
    provider: &str,
    branch: Option<&str>,
    tags: &[String],
    options: &Options,
    printer: &Printer,
) -> Result<Vec<Found>> {
    // The broker knows a provider only from its first contract on.
    if broker.find::<Value>(broker.url(&["pacticipants", provider]))?.is_none() {
        return broker.get::<Value>(broker.url(&[])).map(|_| Vec::new());
    }
    let mut question = json!({
        "contractKinds": ["pact", "fixtures"],
        "consumerVersionSelectors": selectors(options, branch),
        "includePendingStatus": options.enable_pending || options.include_wip_pacts_since.is_some(),
        "providerVersionTags": tags,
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
    let mut loader = loader(broker)?;
    let fetch = |item: &Value| {
        let url = link(item, "self").ok_or_else(|| unreadable("a contract without a link"))?;
        let mut found = one(broker, provider, &url, &mut loader)?;
        found.contract.is_pending = item["verificationProperties"]["pending"] == true;
        Ok(found)
    };
    items.iter().map(fetch).collect()
}

pub fn at_urls(broker: &Broker, provider: &str, urls: &[Url]) -> Result<Vec<Found>> {
    let mut loader = loader(broker)?;
    urls.iter().map(|url| one(broker, provider, url, &mut loader)).collect()
}

/// Another kind of broker has no registry, and no fixture sets either.
fn loader(broker: &Broker) -> Result<Loader> {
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

fn one(broker: &Broker, provider: &str, url: &Url, loader: &mut Loader) -> Result<Found> {
    let document: Value = broker.get(url.clone())?;
    let shown = without_credentials(url);
    let version = document["_links"]["pb:consumer-version"]["name"].as_str();
    let source = version.map_or_else(|| shown.clone(), |version| format!("version {version}"));
    let results_url = link(&document, "pb:publish-verification-results");
    let faulty = |cause| unreadable(&format!("a contract that cannot be read at {shown}: {cause}"));
    let (meant_for, contract) = if document["consumer"].is_string() {
        let pinned: PinnedFixtures =
            serde_json::from_value(document).map_err(|it| faulty(it.to_string()))?;
        (pinned.set.provider.clone(), loader.fixtures(&pinned, source))
    } else {
        let meant_for = Pact::parse(&document.to_string()).map(|pact| pact.provider);
        (meant_for.map_err(|it| faulty(it.iter().join("; ")))?, loader.pact(document, source))
    };
    if meant_for.to_lowercase() != provider.to_lowercase() {
        return Err(Failure::Usage(format!(
            "{shown} is a contract with {meant_for}, not {provider}"
        )));
    }
    Ok(Found { contract, arguments: vec!["--pact-url".to_owned(), shown], results_url })
}

fn link(resource: &Value, relation: &str) -> Option<Url> {
    resource["_links"][relation]["href"].as_str()?.parse().ok()
}

fn unreadable(what: &str) -> Failure {
    Failure::Broker(format!("the broker answered with {what}"))
}

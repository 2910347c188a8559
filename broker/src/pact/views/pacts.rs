use std::collections::BTreeMap;

use contract_model::ContractKind;
use contract_store::{Integration, Publication};
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::without_nulls;
use crate::{
    app::contracts::{Comparison, Found},
    http::{Link, Links},
    pact::metadata::Metadata,
};

pub fn title(pair: &Integration, consumer_version: &str) -> String {
    format!("Pact between {} ({consumer_version}) and {}", pair.consumer, pair.provider)
}

pub fn link(links: &Links, pair: &Integration, consumer_version: &str) -> Link {
    links.pact(pair, consumer_version).named(title(pair, consumer_version))
}

/// The link to content as it was selected, under which its result is posted.
pub fn selected_link(content: Link, metadata: &Metadata) -> Link {
    content.with("/metadata/", &metadata.to_string())
}

#[derive(Serialize)]
struct ContractLinks {
    #[serde(flatten)]
    single: BTreeMap<&'static str, Link>,
    #[serde(rename = "pb:consumer-versions")]
    consumer_versions: Vec<Link>,
}

/// The stored document with the broker's fields added. It is never parsed on the way out.
pub fn contract(
    links: &Links,
    found: &Found,
    document: String,
    metadata: Option<&Metadata>,
) -> Vec<u8> {
    let mut json = document.into_bytes();
    json.pop();
    json.reserve_exact(4096);
    let added = "views have a JSON form";
    json.extend(br#","createdAt":"#);
    serde_json::to_writer(&mut json, &found.publication.created_at).expect(added);
    json.extend(br#","_links":"#);
    serde_json::to_writer(&mut json, &contract_links(links, found, metadata)).expect(added);
    json.push(b'}');
    json
}

fn contract_links(links: &Links, found: &Found, metadata: Option<&Metadata>) -> ContractLinks {
    let Found { pair, publication, others } = found;
    let (consumer, number, digest) =
        (&pair.consumer, &publication.version, publication.content.digest);
    let (all, pact, version) =
        (links.contracts(pair), links.pact(pair, number), links.version(consumer, number));
    let content = links.content(pair, digest);
    let selected =
        metadata.map_or(content.clone(), |metadata| selected_link(content.clone(), metadata));
    let own = match publication.content.kind {
        ContractKind::Pact => pact.clone(),
        ContractKind::Fixtures => selected.clone(),
    };
    let single = BTreeMap::from([
        ("self", own.named(title(pair, number))),
        ("pb:consumer", links.application(consumer).named(consumer)),
        ("pb:consumer-version", version.clone().named(number)),
        ("pb:provider", links.application(&pair.provider).named(&pair.provider)),
        ("pb:pact-version", selected.clone().named(digest.to_string())),
        ("pb:latest-pact-version", all.clone().then("/latest")),
        ("pb:latest-untagged-pact-version", all.clone().then("/latest-untagged")),
        ("pb:latest-tagged-pact-version", all.clone().then("/latest/{tag}")),
        ("pb:all-pact-versions", all.then("/versions")),
        ("pb:triggered-webhooks", pact.clone().then("/triggered-webhooks")),
        ("pb:pact-webhooks", links.webhooks_of_pair(consumer, &pair.provider)),
        // The Pact Broker puts the provider's name here.
        ("pb:consumer-webhooks", links.webhooks().with("/consumer/", &pair.provider)),
        ("pb:previous-distinct", pact.clone().then("/previous-distinct")),
        ("pb:diff-previous-distinct", pact.then("/diff/previous-distinct")),
        ("pb:diff", content.clone().then("/diff/pact-version/{pactVersion}")),
        ("pb:tag-prod-version", version.clone().then("/tags/prod")),
        ("pb:tag-version", version.then("/tags/{tag}")),
        ("pb:publish-verification-results", selected.then("/verification-results")),
        ("pb:latest-verification-results", content.then("/verification-results/latest")),
        ("pb:matrix-for-consumer-version", links.matrix(consumer, number)),
    ]);
    let version_link = |it: &Publication| links.version(consumer, &it.version).named(&it.version);
    ContractLinks {
        single,
        consumer_versions: others.iter().chain([publication]).map(version_link).collect(),
    }
}

/// `left` is the integration, if it still has a pact.
pub fn deleted(links: &Links, left: Option<&Integration>) -> Value {
    let latest = left.map(|pair| links.contracts(pair).then("/latest"));
    json!({"_links": without_nulls(json!({"index": links.root().then("/"), "pb:latest-pact-version": latest}))})
}

pub fn diff(Comparison { new, old, differences }: &Comparison) -> String {
    let heading = title(&new.pair, &new.publication.version);
    match old {
        None => format!("{heading}\nNo earlier version has other content.\n"),
        Some(old) if differences.is_empty() => {
            format!("{heading}\nIt is the same as in {}.\n", old.version)
        }
        Some(old) => {
            let lines = differences.iter().map(|line| format!("- {line}\n")).join("");
            format!("{heading}\nChanges since {}:\n{lines}", old.version)
        }
    }
}

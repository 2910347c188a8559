use itertools::Itertools;
use serde_json::{Value, json};

use super::{application_stub, pacts, version_stub};
use crate::{
    app::contracts::Found,
    http::{Link, Links},
};

fn title(found: &Found) -> String {
    pacts::title(&found.pair, &found.publication.version)
}

/// Each named as its consumer.
fn item_links(links: &Links, all: &[Found]) -> Vec<Link> {
    let link = |it: &Found| {
        links.pact(&it.pair, &it.publication.version).named(&it.pair.consumer).titled(title(it))
    };
    all.iter().map(link).collect()
}

pub fn latest(links: &Links, here: Link, all: &[Found]) -> Value {
    let latest =
        |it: &Found| links.contracts(&it.pair).then("/latest").named(title(it)).titled(title(it));
    let item = |found @ Found { pair, publication, .. }: &Found| {
        let mut consumer = application_stub(links, &pair.consumer);
        consumer["_embedded"]["version"] =
            version_stub(links, &pair.consumer, &publication.version);
        json!({
            "createdAt": publication.created_at,
            "_embedded": {"consumer": consumer, "provider": application_stub(links, &pair.provider)},
            "_links": {"self": [latest(found), links.pact(pair, &publication.version)]},
        })
    };
    let item_links = all.iter().map(latest).collect_vec();
    json!({
        "pacts": all.iter().map(item).collect_vec(),
        "_links": {"self": here, "pb:pacts": item_links, "pacts": item_links},
    })
}

pub fn of_provider(links: &Links, here: Link, provider: &str, all: &[Found]) -> Value {
    let (provider, pacts) = (links.application(provider).named(provider), item_links(links, all));
    json!({
        "_links": {"self": here, "pb:provider": provider, "pb:pacts": pacts, "provider": provider, "pacts": pacts},
    })
}

pub fn of_pair(links: &Links, here: Link, consumer: &str, provider: &str, all: &[Found]) -> Value {
    let item = |Found { pair, publication, .. }: &Found| {
        json!({
            "createdAt": publication.created_at,
            "_embedded": {"consumerVersion": version_stub(links, consumer, &publication.version)},
            "_links": {"self": links.pact(pair, &publication.version)},
        })
    };
    let [consumer_link, provider_link] =
        [consumer, provider].map(|name| links.application(name).named(name));
    let pacts = item_links(links, all);
    let mut list = json!({
        "_links": {
            "self": here,
            "pb:consumer": consumer_link,
            "pb:provider": provider_link,
            "pb:pact-versions": pacts,
            "pb:pacts": pacts,
            "consumer": consumer_link,
            "provider": provider_link,
            "pact-versions": pacts,
        },
    });
    list["_embedded"]["pacts"] = all.iter().map(item).collect();
    list
}

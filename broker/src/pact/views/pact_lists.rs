use serde_json::json;

use super::{application_stub, pacts, version_stub};
use crate::{
    app::contracts::Found,
    http::{Link, Links, List, Written},
};

fn title(found: &Found) -> String {
    pacts::title(&found.pair, &found.publication.version)
}

/// Each named as its consumer.
fn item_links(links: &Links, all: &[Found]) -> Written {
    Written::each(all, |it| {
        links.pact(&it.pair, &it.publication.version).named(&it.pair.consumer).titled(title(it))
    })
}

pub fn latest(links: &Links, here: Link, all: &[Found]) -> List {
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
    List::at(here)
        .field("pacts", Written::each(all, item))
        .links(&["pb:pacts", "pacts"], Written::each(all, latest))
}

pub fn of_provider(links: &Links, here: Link, provider: &str, all: &[Found]) -> List {
    List::at(here)
        .link(&["pb:provider", "provider"], links.application(provider).named(provider))
        .links(&["pb:pacts", "pacts"], item_links(links, all))
}

pub fn of_pair(links: &Links, here: Link, consumer: &str, provider: &str, all: &[Found]) -> List {
    let item = |Found { pair, publication, .. }: &Found| {
        json!({
            "createdAt": publication.created_at,
            "_embedded": {"consumerVersion": version_stub(links, consumer, &publication.version)},
            "_links": {"self": links.pact(pair, &publication.version)},
        })
    };
    List::at(here)
        .embed("pacts", Written::each(all, item))
        .link(&["pb:consumer", "consumer"], links.application(consumer).named(consumer))
        .link(&["pb:provider", "provider"], links.application(provider).named(provider))
        .links(&["pb:pact-versions", "pb:pacts", "pact-versions"], item_links(links, all))
}

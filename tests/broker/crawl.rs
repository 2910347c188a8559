//! Everything that a client can reach by following links.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Reply, TestBroker};

/// Links that may lead to nothing yet, and those that only take writes.
const NOT_ALWAYS_THERE: [&str; 7] = [
    "pb:publish-contracts",
    "pb:publish-verification-results",
    "pb:delete_integration",
    "pb:tag-prod-version",
    "pb:previous-distinct",
    "pb:latest-untagged-pact-version",
    "pb:latest-verification-results",
];

/// Each resource by its path. Every link must start with `base` and lead somewhere.
pub fn crawl(
    broker: &TestBroker,
    base: &str,
    headers: &[(&str, &str)],
    seeds: &[&str],
) -> BTreeMap<String, Value> {
    let mut waiting = Vec::from_iter(seeds.iter().map(|it| (String::new(), format!("{base}{it}"))));
    let mut found = BTreeMap::new();
    while let Some((relation, href)) = waiting.pop() {
        let path = href.strip_prefix(base).filter(|path| path.starts_with('/'));
        let path = path.unwrap_or_else(|| panic!("{relation} leaves {base}: {href}"));
        // Templates, the dashboard's pages and webhooks have tests of their own.
        let is_other = ["{", "/ui/", "webhooks"].iter().any(|part| path.contains(part));
        if is_other || found.contains_key(path) {
            continue;
        }
        let request = broker.request("GET", path);
        let reply = Reply::from(headers.iter().fold(request, |to, (k, v)| to.header(*k, *v)));
        if NOT_ALWAYS_THERE.contains(&relation.as_str()) && matches!(reply.status, 404 | 405) {
            continue;
        }
        assert_eq!(reply.status, 200, "{relation} {href}: {}", reply.text);
        let resource = reply.ok();
        gather("", &resource, &mut waiting);
        found.insert(path.to_owned(), resource);
    }
    found
}

fn gather(key: &str, value: &Value, links: &mut Vec<(String, String)>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| gather(key, item, links)),
        Value::Object(members) => {
            links.extend(value["href"].as_str().map(|href| (key.to_owned(), href.to_owned())));
            members.iter().for_each(|(key, member)| gather(key, member, links));
        }
        _ => {}
    }
}

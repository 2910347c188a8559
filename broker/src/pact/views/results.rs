use contract_model::gate::Outcome;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::{
    app::results::Described,
    http::{Link, Links},
};

pub fn result(links: &Links, Described { pair, digest, result, details }: &Described) -> Value {
    let mut resource = json!({
        "providerName": pair.provider,
        "providerApplicationVersion": result.version,
        "success": result.outcome == Outcome::Passed,
        "outcome": result.outcome,
        "verificationDate": result.created_at,
        "_links": {
            "self": links.result(pair, *digest, result.id).named(format!("Result {}", result.id)),
            "pb:pact-version": links.content(pair, *digest).named(digest.to_string()),
            "pb:triggered-webhooks": links.result(pair, *digest, result.id).then("/triggered-webhooks"),
        },
    });
    let details: Option<Map<_, _>> =
        details.as_ref().and_then(|json| serde_json::from_str(json).ok());
    for (key, value) in details.unwrap_or_default() {
        resource[key] = value;
    }
    resource
}

/// Takes each contract's provider and latest result.
pub fn summary(links: &Links, here: Link, all: &[(String, Option<Described>)]) -> Value {
    let providers = |outcomes: &[Option<Outcome>]| {
        let found = all
            .iter()
            .filter(|(_, latest)| outcomes.contains(&latest.as_ref().map(|it| it.result.outcome)));
        found.map(|(provider, _)| provider).unique().collect_vec()
    };
    let (failed, unknown) =
        (providers(&[Some(Outcome::Failed)]), providers(&[Some(Outcome::Partial), None]));
    let mut successful = providers(&[Some(Outcome::Passed)]);
    successful.retain(|provider| !failed.contains(provider) && !unknown.contains(provider));
    let results = all.iter().flat_map(|(_, latest)| latest).map(|latest| result(links, latest));
    json!({
        "success": failed.is_empty() && unknown.is_empty(),
        "providerSummary": {"successful": successful, "failed": failed, "unknown": unknown},
        "_embedded": {"verificationResults": results.collect_vec()},
        "_links": {"self": here},
    })
}

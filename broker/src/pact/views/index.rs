use serde_json::{Map, Value, json};

use crate::http::Links;

/// What clients navigate by.
const RELATIONS: &[(&str, &str)] = &[
    ("self", "/"),
    ("pb:publish-contracts", "/contracts/publish"),
    (
        "pb:publish-pact",
        "/pacts/provider/{provider}/consumer/{consumer}/version/{consumerApplicationVersion}",
    ),
    ("pf:publish-provider-contract", "/provider-contracts/provider/{provider}/publish"),
    ("pb:latest-pact-versions", "/pacts/latest"),
    ("pb:tagged-pact-versions", "/pacts/provider/{provider}/consumer/{consumer}/tag/{tag}"),
    ("pb:branch-pact-versions", "/pacts/provider/{provider}/consumer/{consumer}/branch/{branch}"),
    (
        "pb:latest-branch-pact-versions",
        "/pacts/provider/{provider}/consumer/{consumer}/branch/{branch}/latest/versions",
    ),
    (
        "pb:main-branch-pact-versions",
        "/pacts/provider/{provider}/consumer/{consumer}/branch/versions",
    ),
    (
        "pb:latest-main-branch-pact-versions",
        "/pacts/provider/{provider}/consumer/{consumer}/branch/latest/versions",
    ),
    ("pb:provider-pacts", "/pacts/provider/{provider}"),
    ("pb:provider-pacts-with-tag", "/pacts/provider/{provider}/tag/{tag}"),
    ("pb:provider-pacts-with-branch", "/pacts/provider/{provider}/branch/{branch}"),
    ("pb:provider-pacts-with-main-branch", "/pacts/provider/{provider}/branch"),
    ("pb:latest-provider-pacts", "/pacts/provider/{provider}/latest"),
    ("pb:latest-provider-pacts-with-tag", "/pacts/provider/{provider}/latest/{tag}"),
    ("pb:latest-provider-pacts-with-branch", "/pacts/provider/{provider}/branch/{branch}/latest"),
    ("pb:latest-provider-pacts-with-main-branch", "/pacts/provider/{provider}/branch/latest"),
    ("pb:provider-pacts-for-verification", "/pacts/provider/{provider}/for-verification"),
    ("beta:provider-pacts-for-verification", "/pacts/provider/{provider}/for-verification"),
    ("pb:pacticipants", "/pacticipants"),
    ("pb:pacticipant", "/pacticipants/{pacticipant}"),
    ("pb:pacticipant-version", "/pacticipants/{pacticipant}/versions/{version}"),
    ("pb:pacticipant-version-tag", "/pacticipants/{pacticipant}/versions/{version}/tags/{tag}"),
    ("pb:pacticipant-branch", "/pacticipants/{pacticipant}/branches/{branch}"),
    (
        "pb:pacticipant-branch-version",
        "/pacticipants/{pacticipant}/branches/{branch}/versions/{version}",
    ),
    ("pb:latest-version", "/pacticipants/{pacticipant}/latest-version"),
    ("pb:latest-tagged-version", "/pacticipants/{pacticipant}/latest-version/{tag}"),
    ("pb:integrations", "/integrations"),
    ("pb:webhooks", "/webhooks"),
    ("pb:webhook", "/webhooks/{uuid}"),
    ("pb:environments", "/environments"),
    ("pb:environment", "/environments/{uuid}"),
    (
        "pb:can-i-deploy-pacticipant-version-to-tag",
        "/can-i-deploy?pacticipant={pacticipant}&version={version}&to={tag}",
    ),
    (
        "pb:can-i-deploy-pacticipant-version-to-environment",
        "/can-i-deploy?pacticipant={pacticipant}&version={version}&environment={environment}",
    ),
];

pub fn index(links: &Links) -> Value {
    let all = RELATIONS.iter().map(|(relation, path)| {
        let title = relation.rsplit(':').next().unwrap_or_default().replace('-', " ");
        (relation.to_string(), json!(links.root().then(path).named(&title).titled(title)))
    });
    json!({"_links": Map::from_iter(all)})
}

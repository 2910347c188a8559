use contract_store::{
    Environment,
    PlacementKind::{Deployment, Release},
    RefKind,
};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{pacts, placements, refs, without_nulls};
use crate::{
    app::versions::Described,
    http::{Link, Links, List, Written},
};

/// A version, with links to record it in each environment.
pub fn version(
    links: &Links,
    application: &str,
    described: &Described,
    environments: &[Environment],
) -> Value {
    let mut resource = listed(links, application, described);
    for (relation, kind) in [("pb:record-deployment", Deployment), ("pb:record-release", Release)] {
        let link = |to: &Environment| {
            links.placing(application, &described.version.number, kind, to).named(&to.details.name)
        };
        resource["_links"][relation] = json!(environments.iter().map(link).collect_vec());
    }
    resource
}

fn listed(links: &Links, application: &str, described: &Described) -> Value {
    let Described { version, memberships, pacts, placements } = described;
    let number = &version.number;
    let embedded = |kind| refs::embedded(links, application, number, kind, memberships);
    without_nulls(json!({
        "number": number,
        "buildUrl": version.build_url,
        "createdAt": version.created_at,
        "_embedded": {"branchVersions": embedded(RefKind::Branch), "tags": embedded(RefKind::Tag)},
        "_links": {
            "self": links.version(application, number).named(number),
            "pb:pacticipant": links.application(application).named(application),
            "pb:tag": links.version(application, number).then("/tags/{tag}"),
            "pb:latest-verification-results-where-pacticipant-is-consumer": links.latest_results(application, number),
            "pb:pact-versions": pacts.iter().map(|pair| pacts::link(links, pair, number)).collect_vec(),
            "pb:deployed-environments": placements::links(links, Deployment, placements),
            "pb:released-environments": placements::links(links, Release, placements),
        },
    }))
}

pub fn list(links: &Links, here: Link, application: &str, all: &[Described]) -> List {
    let link =
        |it: &Described| links.version(application, &it.version.number).named(&it.version.number);
    List::at(here)
        .embed("versions", Written::each(all, |it| listed(links, application, it)))
        .link(&["pb:pacticipant", "pacticipant"], links.application(application))
        .links(&["pb:versions", "versions"], Written::each(all, link))
}

use contract_store::{Environment, Placement, PlacementKind};
use serde_json::{Value, json};

use super::{application_stub, environments, version_stub, without_nulls};
use crate::http::{Link, Links, List, Written};

/// The protocol has one shape for deployments and releases, in two sets of words.
pub struct Words {
    pub is_live: &'static str,
    ended_at: &'static str,
    list: &'static str,
    /// For being live, beginning and ending, as links spell them.
    in_links: [&'static str; 3],
}

impl Words {
    pub fn of(kind: PlacementKind) -> Self {
        match kind {
            PlacementKind::Deployment => Self {
                is_live: "currentlyDeployed",
                ended_at: "undeployedAt",
                list: "deployedVersions",
                in_links: ["currently_deployed", "deployed_at", "undeployed_at"],
            },
            PlacementKind::Release => Self {
                is_live: "currentlySupported",
                ended_at: "supportEndedAt",
                list: "releasedVersions",
                in_links: ["currently_supported", "released_at", "support_ended_at"],
            },
        }
    }
}

pub fn placement(links: &Links, placement: &Placement, environment: &Environment) -> Value {
    let words = Words::of(placement.kind);
    without_nulls(json!({
        "uuid": placement.uuid,
        words.is_live: placement.ended_at.is_none(),
        "applicationInstance": placement.instance,
        "target": placement.instance,
        "createdAt": placement.created_at,
        words.ended_at: placement.ended_at,
        "_embedded": {
            "pacticipant": application_stub(links, &placement.application),
            "version": version_stub(links, &placement.application, &placement.version.number),
            "environment": environments::environment(links, environment),
        },
        "_links": {"self": links.placement(placement)},
    }))
}

pub fn list(
    links: &Links,
    here: Link,
    kind: PlacementKind,
    all: &[Placement],
    environment: &Environment,
) -> List {
    List::at(here)
        .embed(Words::of(kind).list, Written::each(all, |it| placement(links, it, environment)))
}

/// Links to those of one kind, each named as its environment.
pub fn links(links: &Links, kind: PlacementKind, all: &[(Placement, Environment)]) -> Vec<Value> {
    let [is_live, began_at, ended_at] = Words::of(kind).in_links;
    let link = |(placement, environment): &(Placement, Environment)| {
        json!({
            "name": environments::title(environment),
            "href": links.placement(placement).href,
            is_live: placement.ended_at.is_none(),
            began_at: placement.created_at,
            ended_at: placement.ended_at,
            "application_instance": placement.instance,
        })
    };
    all.iter().filter(|(placement, _)| placement.kind == kind).map(link).collect()
}

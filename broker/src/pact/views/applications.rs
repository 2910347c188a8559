use contract_model::name::display_name;
use contract_store::{Application, Label, PlacementKind};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{placements, version_stub, without_nulls};
use crate::{
    app::applications::Described,
    http::{Links, List, Written},
};

pub fn application(links: &Links, described: &Described) -> Value {
    let Application { name, details, created_at, updated_at, .. } = &described.application;
    let here = || links.application(name);
    let labels = described.labels.iter().map(|it| label(links, name, it));
    without_nulls(json!({
        "name": name,
        "displayName": details.display_name.clone().unwrap_or_else(|| display_name(name)),
        "repositoryUrl": details.repository_url,
        "repositoryName": details.repository_name,
        "repositoryNamespace": details.repository_namespace,
        "mainBranch": details.main_branch,
        "createdAt": created_at,
        "updatedAt": updated_at,
        "_embedded": without_nulls(json!({
            "latestVersion": described.latest_version.as_ref().map(|it| version_stub(links, name, &it.number)),
            "labels": labels.collect_vec(),
        })),
        "_links": {
            "self": here(),
            "pb:versions": here().then("/versions"),
            "pb:branches": here().then("/branches"),
            "pb:version": here().then("/versions/{version}"),
            "pb:version-tag": here().then("/versions/{version}/tags/{tag}"),
            "pb:branch-version": here().then("/branches/{branch}/versions/{version}"),
            "pb:label": here().then("/labels/{label}"),
            "pb:deployed-environments": placements::links(links, PlacementKind::Deployment, &described.live),
            "versions": here().then("/versions"),
        },
    }))
}

pub fn list(links: &Links, all: &[Described]) -> List {
    let items = Written::each(all, |it| application(links, it));
    let link = |it: &Described| links.application(&it.application.name).named(&it.application.name);
    List::at(links.root().then("/pacticipants"))
        .embed("pacticipants", items.clone())
        .field("pacticipants", items)
        .link(&["pb:pacticipants-with-label"], links.root().then("/pacticipants/label/{label}"))
        .links(&["pb:pacticipants", "pacticipants"], Written::each(all, link))
}

pub fn label(links: &Links, application: &str, label: &Label) -> Value {
    json!({
        "name": label.name,
        "createdAt": label.created_at,
        "_links": {
            "self": links.label(application, &label.name).named(&label.name),
            "pacticipant": links.application(application).named(application),
        },
    })
}

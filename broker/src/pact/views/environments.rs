use contract_model::name::display_name;
use contract_store::{Environment, Time};
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json, value::RawValue};

use crate::http::{Link, Links};

/// An environment as the matrix embeds it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Brief<'a> {
    uuid: &'a str,
    name: &'a str,
    display_name: String,
    production: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    contacts: Option<&'a RawValue>,
    created_at: Time,
    updated_at: Time,
    #[serde(rename = "_links")]
    links: super::SelfLink,
}

pub fn brief<'a>(links: &Links, environment: &'a Environment) -> Brief<'a> {
    let Environment { uuid, details, created_at, updated_at, .. } = environment;
    Brief {
        uuid,
        name: &details.name,
        display_name: title(environment),
        production: details.production,
        contacts: details.contacts.as_ref().and_then(|json| serde_json::from_str(json).ok()),
        created_at: *created_at,
        updated_at: *updated_at,
        links: link(links, environment).into(),
    }
}

pub fn title(environment: &Environment) -> String {
    environment
        .details
        .display_name
        .clone()
        .unwrap_or_else(|| display_name(&environment.details.name))
}

fn link(links: &Links, environment: &Environment) -> Link {
    links.environment(environment).named(&environment.details.name)
}

pub fn environment(links: &Links, environment: &Environment) -> Value {
    let here = || links.environment(environment);
    let mut resource = json!(brief(links, environment));
    resource["_links"] = json!({
        "self": link(links, environment),
        "pb:currently-deployed-deployed-versions": here().then("/deployed-versions/currently-deployed"),
        "pb:currently-supported-released-versions": here().then("/released-versions/currently-supported"),
        "pb:environments": links.root().then("/environments"),
    });
    resource
}

pub fn list(links: &Links, all: &[Environment]) -> Value {
    json!({
        "_embedded": {"environments": all.iter().map(|it| environment(links, it)).collect_vec()},
        "_links": {
            "self": links.root().then("/environments"),
            "pb:environments": all.iter().map(|it| link(links, it)).collect_vec(),
        },
    })
}

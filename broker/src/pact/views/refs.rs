use contract_store::{Membership, Ref, RefKind, Time};
use serde::Serialize;
use serde_json::{Value, json};

use super::SelfLink;
use crate::{
    app::refs::Member,
    http::{Links, List, Written},
};

/// A branch or tag as a version embeds it.
#[derive(Serialize)]
pub struct Embedded<'a> {
    pub name: &'a str,
    latest: bool,
    #[serde(rename = "_links")]
    links: SelfLink,
}

pub fn embedded<'a>(
    links: &Links,
    application: &str,
    number: &str,
    kind: RefKind,
    all: &'a [Membership],
) -> Vec<Embedded<'a>> {
    let embed = |member: &'a Membership| {
        let name = &member.of.name;
        let links = links.membership(application, number, kind, name).named(name).into();
        Embedded { name, latest: member.is_head(), links }
    };
    all.iter().filter(|member| member.of.kind == kind).map(embed).collect()
}

pub fn membership(links: &Links, member: Member, created_at: Time) -> Value {
    let Member { application, version: number, kind, name } = member;
    let own = links.membership(application, number, kind, name).named(name);
    let version = links.version(application, number).named(number);
    let links = match kind {
        RefKind::Branch => {
            json!({"self": own, "pb:version": version, "pb:branch": links.branch(application, name).named(name)})
        }
        RefKind::Tag => {
            json!({"self": own, "version": version, "pacticipant": links.application(application).named(application)})
        }
    };
    json!({"name": name, "createdAt": created_at, "_links": links})
}

pub fn branch(links: &Links, application: &str, branch: &Ref) -> Value {
    let here = || links.branch(application, &branch.name);
    json!({
        "name": branch.name,
        "createdAt": branch.created_at,
        "_links": {"self": here(), "pb:latest-version": here().then("/latest-version")},
    })
}

pub fn branches(links: &Links, application: &str, all: &[Ref]) -> List {
    let link = |it: &Ref| links.branch(application, &it.name).named(&it.name);
    List::at(links.application(application).then("/branches"))
        .embed("branches", Written::each(all, |it| branch(links, application, it)))
        .links(&["pb:branches"], Written::each(all, link))
}

use std::collections::HashMap;

use contract_model::ContractKind;
use contract_store::{
    Application, Db, Environment, Id, Integration, Membership, Placement, RefKind, Version, Window,
};
use itertools::Itertools;

use super::{
    Page, Saved, access::limits, applications, check_name, environments, events::Event, pick::Pick,
    placements, refs,
};
use crate::error::{OrNotFound, Result};

/// A version with what is shown beside it.
pub struct Described {
    pub version: Version,
    pub memberships: Vec<Membership>,
    /// Where it has a pact as the consumer.
    pub pacts: Vec<Integration>,
    pub placements: Vec<(Placement, Environment)>,
}

/// Which of an application's versions to list.
pub enum Listing {
    All,
    In(RefKind, String),
    /// Those that were ever deployed or released, anywhere or to one environment.
    Placed(Option<String>),
}

pub fn find(db: &mut Db, application: &str, number: &str) -> Result<Version> {
    let id = applications::find(db, application)?.id;
    db.version(id, number)?.or_not_found(|| format!("The version `{number}` of {application}"))
}

pub fn ensure(db: &mut Db, application: Id, number: &str) -> Result<Saved<Version>> {
    check_name("version", number)?;
    limits::application_by_id(db, application)?;
    Saved::found_or(db.version(application, number)?, || {
        let version = db.create_version(application, number)?;
        Event::VersionCreated(&version).happened(db)?;
        Ok(version)
    })
}

/// One version, and the environments that it could go to.
pub fn show(db: &mut Db, name: &str, pick: &Pick) -> Result<(Described, Vec<Environment>)> {
    let application = applications::find(db, name)?;
    let version = pick.versions(db, &[application.id])?.pop();
    let version = version.or_not_found(|| format!("A version of {name} {pick}"))?;
    Ok((describe(db, &application, vec![version])?.remove(0), db.environments()?))
}

pub fn save(
    db: &mut Db,
    name: &str,
    number: &str,
    build_url: Option<Option<String>>,
    tags: &[String],
) -> Result<Saved<(Described, Vec<Environment>)>> {
    let mut application = applications::ensure(db, name)?;
    let mut saved = ensure(db, application.id, number)?;
    if let Some(url) = build_url {
        db.set_build_url(&mut saved.value, url)?;
    }
    refs::join(db, &mut application, &saved, tags.iter().map(|tag| (RefKind::Tag, tag.as_str())))?;
    Ok(Saved { value: show(db, name, &Pick::Number(saved.value.number))?, is_new: saved.is_new })
}

/// Newest first.
pub fn list(db: &mut Db, name: &str, listing: &Listing, window: Window) -> Result<Page<Described>> {
    let application = applications::find(db, name)?;
    let id = application.id;
    let Page { items, total } = match listing {
        Listing::All => Page { items: db.versions(id, window)?, total: db.count_versions(id)? },
        Listing::In(kind, ref_name) => {
            let id = refs::find(db, name, *kind, ref_name)?.id;
            Page { items: db.versions_in(id, window)?, total: db.count_versions_in(id)? }
        }
        Listing::Placed(key) => {
            let environment = key.as_ref().map(|key| environments::find(db, key)).transpose()?;
            let mut placed = db.placement_history(id, Window::ALL)?;
            placed.retain(|placed| {
                environment.as_ref().is_none_or(|to| to.id == placed.environment_id)
            });
            let versions =
                placed.into_iter().map(|placed| placed.version).unique_by(|version| version.id);
            Page::of(versions.sorted_by_key(|version| -version.id).collect(), window)
        }
    };
    Ok(Page { items: describe(db, &application, items)?, total })
}

fn describe(
    db: &mut Db,
    application: &Application,
    versions: Vec<Version>,
) -> Result<Vec<Described>> {
    let ids = versions.iter().map(|version| version.id).collect_vec();
    let integrations = db.integrations_of_consumer(application.id)?;
    let integrations: HashMap<_, _> = integrations.iter().map(|pair| (pair.id, pair)).collect();
    let mut memberships =
        db.memberships(&ids)?.into_iter().into_group_map_by(|member| member.version_id);
    let mut pacts = (db.publications_of(&ids)?.into_iter())
        .filter(|found| found.content.kind == ContractKind::Pact)
        .map(|found| (found.version_id, integrations[&found.content.integration_id].clone()))
        .into_group_map();
    let placed = db.placements_of(&ids)?;
    let mut placed = placements::with_environments(db, placed)?
        .into_iter()
        .into_group_map_by(|(placement, _)| placement.version.id);
    let described = versions.into_iter().map(|version| Described {
        memberships: memberships.remove(&version.id).unwrap_or_default(),
        pacts: pacts.remove(&version.id).unwrap_or_default(),
        placements: placed.remove(&version.id).unwrap_or_default(),
        version,
    });
    Ok(described.collect())
}

pub fn delete(db: &mut Db, application: &str, number: &str) -> Result<()> {
    let version = find(db, application, number)?;
    db.delete_version(&version)?;
    Event::Changed(version.application_id).happened(db)
}

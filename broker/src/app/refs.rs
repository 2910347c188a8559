//! Branches and tags.

use chrono::TimeDelta;
use contract_store::{Application, Db, Membership, PlacementKind, Ref, RefKind, Version, Window};
use itertools::Itertools;

use super::{
    Page, Saved, access::limits, applications, check_name, events::Event, placements, versions,
};
use crate::error::{OrNotFound, Result};

const MAIN_BRANCHES: [&str; 3] = ["main", "master", "develop"];
/// Clients that know only tags send a version's branch as its first tag, within this time.
const TAG_IS_BRANCH_WITHIN: TimeDelta = TimeDelta::seconds(10);

/// A version on a branch or with a tag, by names.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub application: &'a str,
    pub version: &'a str,
    pub kind: RefKind,
    pub name: &'a str,
}

pub fn find(db: &mut Db, application: &str, kind: RefKind, name: &str) -> Result<Ref> {
    let id = applications::find(db, application)?.id;
    db.find_ref(id, kind, name)?
        .or_not_found(|| format!("The {} `{name}` of {application}", kind.word()))
}

pub fn branches(db: &mut Db, application: &str, search: &str, window: Window) -> Result<Page<Ref>> {
    let id = applications::find(db, application)?.id;
    let (items, total) = db.branches(id, search, window)?;
    Ok(Page { items, total })
}

pub fn membership(db: &mut Db, member: Member) -> Result<Membership> {
    let Member { application, version: number, kind, name } = member;
    let version = versions::find(db, application, number)?;
    let mut memberships = db.memberships(&[version.id])?.into_iter();
    memberships
        .find(|member| member.of.kind == kind && member.of.name == name)
        .or_not_found(|| format!("The {} `{name}` of {application} {number}", kind.word()))
}

/// Puts a version on a branch or tags it. A tag named as an environment deploys it there, as that
/// is how older pipelines record deployments.
pub fn add(db: &mut Db, member: Member) -> Result<Saved<Membership>> {
    let Member { application, version: number, kind, name } = member;
    let mut application = applications::ensure(db, application)?;
    let version = versions::ensure(db, application.id, number)?;
    let saved = join(db, &mut application, &version, [(kind, name)])?.remove(0);
    if kind == RefKind::Tag
        && let Some(environment) = db.environment(name)?
    {
        placements::place(db, PlacementKind::Deployment, &environment, &version.value, None)?;
    }
    Ok(saved)
}

pub fn join<'a>(
    db: &mut Db,
    application: &mut Application,
    Saved { value: version, is_new }: &Saved<Version>,
    refs: impl IntoIterator<Item = (RefKind, &'a str)>,
) -> Result<Vec<Saved<Membership>>> {
    let mut known = if *is_new { Vec::new() } else { db.memberships(&[version.id])? };
    let is_just_created = db.now.utc() - version.created_at.utc() <= TAG_IS_BRANCH_WITHIN;
    let join_one = |(kind, name): (RefKind, &str)| {
        check_name(kind.word(), name)?;
        if kind == RefKind::Tag && known.is_empty() && is_just_created {
            known.push(db.add_member(version, RefKind::Branch, name)?);
        }
        let found = known.iter().find(|member| member.of.kind == kind && member.of.name == name);
        let saved = Saved::found_or(found.cloned(), || Ok(db.add_member(version, kind, name)?))?;
        if application.details.main_branch.is_none() && MAIN_BRANCHES.contains(&name) {
            application.details.main_branch = Some(name.to_owned());
            db.update_application(application)?;
        }
        if saved.is_new {
            Event::Joined(&saved.value).happened(db)?;
            known.push(saved.value.clone());
        }
        Ok(saved)
    };
    refs.into_iter().map(join_one).collect()
}

pub fn leave(db: &mut Db, member: Member) -> Result<()> {
    let found = membership(db, member)?;
    db.remove_member(&found)?;
    Event::Changed(found.of.application_id).happened(db)
}

pub fn delete_branch(db: &mut Db, application: &str, name: &str) -> Result<()> {
    limits::application(db, application)?;
    let branch = find(db, application, RefKind::Branch, name)?;
    db.delete_refs(branch.application_id, &[branch.id])?;
    Event::Changed(branch.application_id).happened(db)
}

/// Deletes all branches but the main one and those named, and says how many went.
pub fn delete_branches(db: &mut Db, application: &str, mut kept: Vec<String>) -> Result<usize> {
    let application = applications::find(db, application)?;
    kept.extend(application.details.main_branch);
    let (branches, _) = db.branches(application.id, "", Window::ALL)?;
    let ids = branches.iter().filter(|branch| !kept.contains(&branch.name)).map(|branch| branch.id);
    let ids = ids.collect_vec();
    db.delete_refs(application.id, &ids)?;
    Event::Changed(application.id).happened(db)?;
    Ok(ids.len())
}

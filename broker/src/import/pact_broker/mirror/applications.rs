use std::collections::{HashMap, HashSet};

use contract_store::{Db, Id, RefKind, Version, Window};
use itertools::Itertools;

use super::Stored;
use crate::import::pact_broker::{Result, history::Application};

pub fn mirror(db: &mut Db, theirs: &Application) -> Result<Stored> {
    db.now = theirs.created_at.into();
    let application = match db.application(&theirs.name)? {
        Some(known) => known,
        None => db.create_application(&theirs.name)?,
    };
    labels(db, application.id, theirs)?;
    let versions = versions(db, application.id, theirs)?;
    branches(db, application.id, theirs)?;
    memberships(db, &versions, theirs)?;
    Ok(Stored { application, versions })
}

fn labels(db: &mut Db, application: Id, theirs: &Application) -> Result<()> {
    for label in db.labels_of(&[application])? {
        db.delete_label(&label)?;
    }
    for (name, since) in &theirs.labels {
        db.now = (*since).into();
        db.create_label(application, name)?;
    }
    Ok(())
}

/// Order comes from ids, so a version can only be added at the end. From the first that is out of
/// place, as one that the source deleted and heard of again, all are stored anew.
fn versions(
    db: &mut Db,
    application: Id,
    theirs: &Application,
) -> Result<HashMap<String, Version>> {
    let mut kept = HashMap::new();
    let mut wanted = theirs.versions.iter().peekable();
    for ours in db.versions(application, Window::ALL)?.into_iter().rev() {
        if wanted.next_if(|next| next.number == ours.number).is_some() {
            kept.insert(ours.number.clone(), ours);
        } else {
            db.delete_version(&ours)?;
        }
    }
    for version in &theirs.versions {
        db.now = version.created_at.into();
        let mut ours = match kept.remove(&version.number) {
            Some(known) => known,
            None => db.create_version(application, &version.number)?,
        };
        if ours.build_url != version.build_url {
            db.set_build_url(&mut ours, version.build_url.clone())?;
        }
        kept.insert(version.number.clone(), ours);
    }
    Ok(kept)
}

fn branches(db: &mut Db, application: Id, theirs: &Application) -> Result<()> {
    let joined = theirs.versions.iter().flat_map(|version| &version.memberships);
    let joined = joined.filter(|(kind, ..)| *kind == RefKind::Branch).map(|(_, name, _)| name);
    let names: HashSet<_> = theirs.branches.iter().map(|(name, _)| name).chain(joined).collect();
    let (ours, _) = db.branches(application, "", Window::ALL)?;
    let gone = ours.iter().filter(|branch| !names.contains(&branch.name));
    db.delete_refs(application, &gone.map(|branch| branch.id).collect_vec())?;
    for (name, since) in &theirs.branches {
        db.now = (*since).into();
        db.date_branch(application, name)?;
    }
    Ok(())
}

fn memberships(
    db: &mut Db,
    versions: &HashMap<String, Version>,
    theirs: &Application,
) -> Result<()> {
    let ours = db.memberships(&versions.values().map(|it| it.id).collect_vec())?;
    let mut spare: HashMap<_, _> =
        ours.iter().map(|it| ((it.version_id, it.of.kind, &it.of.name), it)).collect();
    let wanted = theirs.versions.iter().flat_map(|version| {
        version.memberships.iter().map(|membership| (&versions[&version.number], membership))
    });
    // In order of time, since a tag dates from its first use.
    for (version, (kind, name, since)) in wanted.sorted_by_key(|(_, (.., since))| since) {
        if spare.remove(&(version.id, *kind, name)).is_none() {
            db.now = (*since).into();
            db.add_member(version, *kind, name)?;
        }
    }
    Ok(spare.into_values().try_for_each(|membership| db.remove_member(membership))?)
}

//! A rename is a merge into a new application.

use contract_model::api::upkeep::Moved;
use contract_store::{Application, Db};

use super::{conflicts, names, refusals::Refusals};
use crate::{
    app::{applications, check_name, events::Event},
    error::{Error, Result},
};

pub fn rename(db: &mut Db, name: &str, new: &str) -> Result<Moved> {
    let from = find(db, name)?;
    check_name("name", new)?;
    if db.application(new)?.is_some() {
        return Err(Error::Conflict(format!(
            "There is an application `{new}` already. To make one of the two, merge them."
        )));
    }
    let into = db.create_application(new)?;
    unite(db, from, into)
}

pub fn merge(db: &mut Db, name: &str, other: &str) -> Result<Moved> {
    let (from, into) = (find(db, name)?, applications::named_in(db, "name", other)?);
    if from.id == into.id {
        return Err(Error::invalid("name", "must be another application"));
    }
    let refusals = Refusals::before(db, &from, &into)?;
    let moved = unite(db, from, into)?;
    refusals.still_stand(db)?;
    Ok(moved)
}

fn find(db: &mut Db, name: &str) -> Result<Application> {
    match (db.application(name)?, db.successor(name)?) {
        (None, Some(new)) => Err(Error::Conflict(format!("`{name}` is called `{new}` by now."))),
        _ => applications::find(db, name),
    }
}

fn unite(db: &mut Db, from: Application, mut into: Application) -> Result<Moved> {
    // First, since a fixture set's digest covers the provider that its profiles name.
    names::in_contracts(db, &from, &into.name)?;
    conflicts::refuse(db, &from, &into)?;
    let moved = Moved {
        name: into.name.clone(),
        versions: db.count_versions(from.id)?,
        profiles: names::in_profiles(db, &from.name, &into.name)?,
        tokens: names::in_tokens(db, &from.name, &into.name)?,
    };
    db.merge_application(from.id, into.id)?;
    let (ours, theirs) = (&mut into.details, from.details);
    for (ours, theirs) in [
        (&mut ours.display_name, theirs.display_name),
        (&mut ours.repository_url, theirs.repository_url),
        (&mut ours.repository_name, theirs.repository_name),
        (&mut ours.repository_namespace, theirs.repository_namespace),
        (&mut ours.main_branch, theirs.main_branch),
    ] {
        *ours = ours.take().or(theirs);
    }
    db.update_application(&mut into)?;
    db.note(format!("{} became {}", from.name, into.name));
    Event::Changed(into.id).happened(db)?;
    Event::Upheaval.happened(db)?;
    Ok(moved)
}

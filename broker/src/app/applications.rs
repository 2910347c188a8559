use contract_model::text::did_you_mean;
use contract_store::{
    Application, ApplicationDetails, Db, Environment, Label, Placement, Version, Window,
};
use itertools::Itertools;

use super::{Page, Saved, access::limits, check_name, events::Event, is_found_by};
use crate::error::{Error, OrNotFound, Result};

/// An application with what is shown beside it.
pub struct Described {
    pub application: Application,
    pub latest_version: Option<Version>,
    pub labels: Vec<Label>,
    pub live: Vec<(Placement, Environment)>,
}

pub fn find(db: &mut Db, name: &str) -> Result<Application> {
    db.application(name)?.or_not_found(|| format!("The application `{name}`"))
}

/// As [`find`], for a name in a question: not knowing it is the asker's mistake.
pub fn named_in(db: &mut Db, field: &str, name: &str) -> Result<Application> {
    if let Some(application) = db.application(name)? {
        return Ok(application);
    }
    let known = db.applications()?;
    let hint = did_you_mean(name, known.iter().map(|application| application.name.as_str()));
    Err(Error::invalid(field, format!("there is no application `{name}`{hint}")))
}

/// Creates an application on its first mention, unless it looks like a misspelling: under a second
/// name it would have no contracts, and so pass every gate.
pub fn ensure(db: &mut Db, name: &str) -> Result<Application> {
    if let Some(application) = db.application(name)? {
        return Ok(application);
    }
    match db.successor(name)?.or(db.application_names_like(name)?.pop()) {
        Some(known) => Err(Error::Lookalike { new: name.to_owned(), known }),
        None => create(db, name),
    }
}

fn create(db: &mut Db, name: &str) -> Result<Application> {
    check_name("pacticipant", name)?;
    Ok(db.create_application(name)?)
}

/// Changes an application's details. Naming it on purpose creates it, whatever it looks like.
pub fn save(
    db: &mut Db,
    name: &str,
    change: impl FnOnce(&mut ApplicationDetails),
) -> Result<Saved<Described>> {
    limits::application(db, name)?;
    let Saved { mut value, is_new } = Saved::found_or(db.application(name)?, || create(db, name))?;
    change(&mut value.details);
    db.update_application(&mut value)?;
    Event::Changed(value.id).happened(db)?;
    Ok(Saved { value: show(db, name)?, is_new })
}

pub fn replace(db: &mut Db, name: &str, details: ApplicationDetails) -> Result<Saved<Described>> {
    find(db, name)?;
    save(db, name, |old| *old = details)
}

pub fn show(db: &mut Db, name: &str) -> Result<Described> {
    let application = find(db, name)?;
    Ok(describe(db, vec![application])?.remove(0))
}

pub fn list(
    db: &mut Db,
    search: &str,
    label: Option<&str>,
    window: Window,
) -> Result<Page<Described>> {
    if search.is_empty() && label.is_none() {
        let items = db.some_applications(window)?;
        return Ok(Page { items: describe(db, items)?, total: db.count_applications()? });
    }
    let mut all = db.applications()?;
    all.retain(|Application { name, details, .. }| {
        [name].into_iter().chain(&details.display_name).any(|name| is_found_by(name, search))
    });
    if let Some(label) = label {
        let labels = db.labels_of(&all.iter().map(|application| application.id).collect_vec())?;
        let bearers = labels
            .iter()
            .filter(|found| found.name == label)
            .counts_by(|found| found.application_id);
        all.retain(|application| bearers.contains_key(&application.id));
    }
    let Page { items, total } = Page::of(all, window);
    Ok(Page { items: describe(db, items)?, total })
}

fn describe(db: &mut Db, applications: Vec<Application>) -> Result<Vec<Described>> {
    let ids = applications.iter().map(|application| application.id).collect_vec();
    let mut labels =
        db.labels_of(&ids)?.into_iter().into_group_map_by(|label| label.application_id);
    let live = db.live_placements(&ids)?;
    let mut live = super::placements::with_environments(db, live)?
        .into_iter()
        .into_group_map_by(|(placement, _)| placement.version.application_id);
    let described = applications.into_iter().map(|application| {
        Ok(Described {
            latest_version: db.versions(application.id, Window::first(1))?.pop(),
            labels: labels.remove(&application.id).unwrap_or_default(),
            live: live.remove(&application.id).unwrap_or_default(),
            application,
        })
    });
    described.collect()
}

pub fn delete(db: &mut Db, name: &str) -> Result<()> {
    let application = find(db, name)?;
    db.delete_application(application.id)?;
    Event::Upheaval.happened(db)
}

pub fn label(db: &mut Db, name: &str, label: &str) -> Result<Label> {
    let application = find(db, name)?;
    find_label(db, &application, label)?.or_not_found(|| format!("The label `{label}` of {name}"))
}

pub fn add_label(db: &mut Db, name: &str, label: &str) -> Result<Saved<Label>> {
    check_name("label", label)?;
    limits::application(db, name)?;
    let application = ensure(db, name)?;
    Saved::found_or(find_label(db, &application, label)?, || {
        Ok(db.create_label(application.id, label)?)
    })
}

pub fn remove_label(db: &mut Db, name: &str, label: &str) -> Result<()> {
    limits::application(db, name)?;
    let found = self::label(db, name, label)?;
    Ok(db.delete_label(&found)?)
}

fn find_label(db: &mut Db, application: &Application, label: &str) -> Result<Option<Label>> {
    Ok(db.labels_of(&[application.id])?.into_iter().find(|found| found.name == label))
}

//! Deployments and releases.

use contract_model::Fault;
use contract_store::{Db, Environment, Placement, PlacementKind, Version};

use super::{Saved, access::limits, environments, events::Event, gate::decisions, versions};
use crate::error::{Error, OrNotFound, Result};

/// Narrows a list of what is live.
#[derive(Default)]
pub struct Filter {
    pub application: Option<String>,
    pub version: Option<String>,
    /// `Some(None)` asks for deployments without an instance.
    pub instance: Option<Option<String>>,
}

pub fn record(
    db: &mut Db,
    kind: PlacementKind,
    (application, number): (&str, &str),
    environment: &str,
    instance: Option<&str>,
) -> Result<Saved<(Placement, Environment)>> {
    let version = versions::find(db, application, number)?;
    let environment = environments::find(db, environment)?;
    let Saved { value, is_new } = place(db, kind, &environment, &version, instance)?;
    Ok(Saved { value: (value, environment), is_new })
}

/// Records it whatever the gate says, and keeps what that was.
pub fn place(
    db: &mut Db,
    kind: PlacementKind,
    environment: &Environment,
    version: &Version,
    instance: Option<&str>,
) -> Result<Saved<Placement>> {
    decisions::witness(db, kind, environment, version, instance)?;
    put(db, kind, environment, version, instance)
}

/// A deployment ends the one that was on its instance. Recording what is live changes nothing.
pub(super) fn put(
    db: &mut Db,
    kind: PlacementKind,
    environment: &Environment,
    version: &Version,
    instance: Option<&str>,
) -> Result<Saved<Placement>> {
    limits::application_by_id(db, version.application_id)?;
    limits::environment(db, environment)?;
    for mut live in db.live_placements(&[version.application_id])? {
        if (live.kind, live.environment_id, live.instance.as_deref())
            != (kind, environment.id, instance)
        {
            continue;
        }
        if live.version.id == version.id {
            return Ok(Saved { value: live, is_new: false });
        }
        if kind == PlacementKind::Deployment {
            db.set_ended(&mut live, Some(db.now))?;
        }
    }
    let placement = db.create_placement(None, kind, environment.id, version, instance)?;
    db.note(describe(&placement, environment));
    Event::Changed(version.application_id).happened(db)?;
    Ok(Saved { value: placement, is_new: true })
}

fn describe(placement: &Placement, environment: &Environment) -> String {
    let Placement { kind, application, version, .. } = placement;
    format!("{} of {application} {} in {}", kind.word(), version.number, environment.details.name)
}

pub fn find(db: &mut Db, kind: PlacementKind, uuid: &str) -> Result<(Placement, Environment)> {
    let found = Vec::from_iter(db.placement(uuid)?.filter(|placement| placement.kind == kind));
    with_environments(db, found)?.pop().or_not_found(|| format!("The {} `{uuid}`", kind.word()))
}

/// Ends a deployment or a release's support. `field` is what the client calls being live.
pub fn set_live(
    db: &mut Db,
    kind: PlacementKind,
    uuid: &str,
    (field, is_live): (&str, Option<bool>),
) -> Result<(Placement, Environment)> {
    let (mut placement, environment) = find(db, kind, uuid)?;
    limits::application(db, &placement.application)?;
    limits::environment(db, &environment)?;
    match (is_live, placement.ended_at) {
        (Some(false), None) => {
            db.set_ended(&mut placement, Some(db.now))?;
            db.note(format!("ended the {}", describe(&placement, &environment)));
            Event::Changed(placement.version.application_id).happened(db)?;
        }
        (Some(true), Some(_)) => {
            let cause = format!("this {} has ended; record a new one instead", kind.word());
            return Err(Error::Irreversible(Fault::new(field, cause)));
        }
        _ => {}
    }
    Ok((placement, environment))
}

/// Ended ones too, newest first.
pub fn of_version(
    db: &mut Db,
    kind: PlacementKind,
    (application, number): (&str, &str),
    environment: &str,
) -> Result<(Vec<Placement>, Environment)> {
    let version = versions::find(db, application, number)?;
    let environment = environments::find(db, environment)?;
    let all = db.placements_of(&[version.id])?.into_iter().rev();
    let here = all
        .filter(|placement| placement.kind == kind && placement.environment_id == environment.id);
    Ok((here.collect(), environment))
}

pub fn live(
    db: &mut Db,
    kind: PlacementKind,
    environment: &str,
    filter: &Filter,
) -> Result<(Vec<Placement>, Environment)> {
    let environment = environments::find(db, environment)?;
    let mut found = match &filter.application {
        Some(name) => {
            let application = Vec::from_iter(db.application(name)?.map(|it| it.id));
            db.live_placements(&application)?
        }
        None => db.live_placements_in(environment.id)?,
    };
    found.sort_by_key(|live| -live.id);
    found.retain(|live| {
        (live.kind, live.environment_id) == (kind, environment.id)
            && filter.version.as_ref().is_none_or(|number| *number == live.version.number)
            && filter.instance.as_ref().is_none_or(|instance| *instance == live.instance)
    });
    Ok((found, environment))
}

pub fn with_environments(
    db: &mut Db,
    placements: Vec<Placement>,
) -> Result<Vec<(Placement, Environment)>> {
    let environments = db.environments()?;
    let paired = placements.into_iter().filter_map(|placement| {
        let environment = environments.iter().find(|known| known.id == placement.environment_id)?;
        Some((placement, environment.clone()))
    });
    Ok(paired.collect())
}

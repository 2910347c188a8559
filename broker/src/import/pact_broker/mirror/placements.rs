//! Environments, deployments and releases.

use std::collections::HashMap;

use contract_store::{Db, Id, Time, Window};

use super::Applications;
use crate::import::pact_broker::{
    Result,
    history::{Environment, History},
    notes::Subject,
};

pub fn mirror(
    db: &mut Db,
    history: &History,
    stored: &Applications,
    was_empty: bool,
) -> Result<()> {
    let mut environments = HashMap::new();
    for theirs in &history.environments {
        environments.insert(&theirs.uuid, environment(db, theirs)?);
    }
    let mut spare = HashMap::new();
    for application in stored.values().map(|it| it.application.id) {
        let ours = db.placement_history(application, Window::ALL)?;
        spare.extend(ours.into_iter().map(|it| (it.uuid.clone(), it)));
    }
    for theirs in &history.placements {
        db.now = theirs.created_at.into();
        let mut ours = match spare.remove(&theirs.uuid) {
            Some(known) => known,
            None => db.create_placement(
                Some(&theirs.uuid),
                theirs.kind,
                environments[&theirs.environment],
                &stored[&*theirs.application].versions[&theirs.version],
                theirs.instance.as_deref(),
            )?,
        };
        let ended_at = theirs.ended_at.map(Time::from);
        if ours.ended_at != ended_at {
            db.set_ended(&mut ours, ended_at)?;
        }
    }
    spare.values().try_for_each(|placement| db.delete_placement(placement.id))?;
    // The source refuses a question about an environment that it lacks; an empty one would say yes.
    for ours in db.environments()? {
        let is_ours_alone =
            !was_empty && Subject::environment(&ours.uuid).read::<bool>(db)?.is_none();
        if !is_ours_alone
            && !environments.contains_key(&ours.uuid)
            && db.live_placements_in(ours.id)?.is_empty()
        {
            db.delete_environment(ours.id)?;
        }
    }
    Ok(())
}

/// One of the same name, such as a new database has, becomes the source's.
fn environment(db: &mut Db, theirs: &Environment) -> Result<Id> {
    db.now = theirs.created_at.into();
    let mut ours = match db.environment(&theirs.uuid)?.or(db.environment(&theirs.details.name)?) {
        Some(known) => known,
        None => db.create_environment(Some(&theirs.uuid), &theirs.details)?,
    };
    db.date_environment(ours.id)?;
    (ours.uuid, ours.details) = (theirs.uuid.clone(), theirs.details.clone());
    db.now = theirs.updated_at.into();
    db.update_environment(&mut ours)?;
    Subject::environment(&ours.uuid).write(db, &true)?;
    Ok(ours.id)
}

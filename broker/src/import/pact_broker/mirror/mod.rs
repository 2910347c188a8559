//! Makes the source's applications here what they are there, changing only what differs. It calls
//! the store and no use case: history must not fire webhooks, or be interpreted a second time.
//! Only its outcome is an event, for commit statuses and profiles to follow.

mod applications;
mod contracts;
mod placements;
mod seal;

use std::collections::HashMap;

use contract_store::{Application, Db, Time, Version};

use super::{Result, history::History};
use crate::app::events::Event;

/// An application as it is stored, with its versions by number.
struct Stored {
    application: Application,
    versions: HashMap<String, Version>,
}

type Applications<'a> = HashMap<&'a str, Stored>;

pub fn apply(db: &mut Db, history: &History, overwrite: bool) -> Result<()> {
    seal::check_names(db, history)?;
    if !overwrite {
        seal::check(db, history)?;
    }
    let was_empty = db.applications()?.is_empty();
    let mut stored = Applications::new();
    for theirs in &history.applications {
        stored.insert(&theirs.name, applications::mirror(db, theirs)?);
    }
    contracts::mirror(db, history, &stored)?;
    placements::mirror(db, history, &stored, was_empty)?;
    for theirs in &history.applications {
        let details = theirs.details.clone();
        let mut ours = Application { details, ..stored[&*theirs.name].application.clone() };
        db.now = theirs.updated_at.into();
        db.update_application(&mut ours)?;
        db.resettle_all(ours.id)?;
        seal::set(db, &ours)?;
    }
    db.now = Time::now();
    Ok(Event::Upheaval.happened(db)?)
}

use contract_store::{Db, Environment, EnvironmentDetails};
use itertools::Itertools;

use super::events::Event;
use crate::error::{Error, OrNotFound, Result};

/// By uuid or by name.
pub fn find(db: &mut Db, key: &str) -> Result<Environment> {
    db.environment(key)?.or_not_found(|| format!("The environment `{key}`"))
}

/// As [`find`], for a name in a question: not knowing it is the asker's mistake.
pub fn named_in(db: &mut Db, field: &str, name: &str) -> Result<Environment> {
    if let Some(environment) = db.environment(name)? {
        return Ok(environment);
    }
    let known = db.environments()?.into_iter().map(|known| known.details.name).join(", ");
    Err(Error::invalid(field, format!("there is no environment `{name}`; there are: {known}")))
}

pub fn create(db: &mut Db, details: &EnvironmentDetails) -> Result<Environment> {
    check(db, details, None)?;
    Ok(db.create_environment(None, details)?)
}

pub fn replace(db: &mut Db, key: &str, details: EnvironmentDetails) -> Result<Environment> {
    let mut environment = find(db, key)?;
    check(db, &details, Some(&environment))?;
    environment.details = details;
    db.update_environment(&mut environment)?;
    Event::Upheaval.happened(db)?;
    Ok(environment)
}

pub fn delete(db: &mut Db, key: &str) -> Result<()> {
    let environment = find(db, key)?;
    db.delete_environment(environment.id)?;
    Event::Upheaval.happened(db)
}

/// An empty twin of an environment would let every provider through, so case does not make a name
/// new.
fn check(db: &mut Db, details: &EnvironmentDetails, replaced: Option<&Environment>) -> Result<()> {
    if details.name.contains(char::is_whitespace) {
        return Err(Error::invalid("name", "must not hold spaces; the display name may"));
    }
    let name = details.name.to_lowercase();
    let mut others = db.environments()?;
    others.retain(|known| replaced.is_none_or(|replaced| replaced.id != known.id));
    match others
        .iter()
        .find(|known| known.details.name.to_lowercase() == name || known.uuid == name)
    {
        Some(twin) => Err(Error::invalid(
            "name",
            format!("there is already an environment `{}`", twin.details.name),
        )),
        None => Ok(()),
    }
}

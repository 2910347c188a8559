//! Which application or environment a write is about is often known only here, inside it.

use contract_model::access::Role;
use contract_store::{Db, Environment, Id};

use crate::error::{Error, Result};

pub fn application(db: &Db, name: &str) -> Result<()> {
    match db.caller() {
        Some(caller) if !caller.covers_application(name) => Err(Error::Forbidden(format!(
            "{} may write for {}, but not for {name}.",
            caller.name,
            caller.applications.join(", ")
        ))),
        _ => Ok(()),
    }
}

pub fn application_by_id(db: &mut Db, id: Id) -> Result<()> {
    if db.caller().is_none_or(|caller| caller.applications.is_empty()) {
        return Ok(());
    }
    let name = db.application_by_id(id)?.name;
    application(db, &name)
}

pub fn environment(db: &Db, environment: &Environment) -> Result<()> {
    let name = &environment.details.name;
    match db.caller() {
        Some(caller) if !caller.covers_environment(name) => Err(Error::Forbidden(format!(
            "{} may record in {}, but not in {name}.",
            caller.name,
            caller.environments.join(", ")
        ))),
        _ => Ok(()),
    }
}

pub fn every_application(db: &Db, deed: &str) -> Result<()> {
    match db.caller() {
        Some(caller) if !caller.applications.is_empty() => Err(Error::Forbidden(format!(
            "A token that is limited to some applications may not {deed}."
        ))),
        _ => Ok(()),
    }
}

pub fn admin(db: &Db, deed: &str) -> Result<()> {
    match db.caller() {
        Some(caller) if caller.role < Role::Admin => {
            Err(Error::Forbidden(format!("Only an admin may {deed}.")))
        }
        _ => Ok(()),
    }
}

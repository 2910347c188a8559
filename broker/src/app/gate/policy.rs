use contract_model::gate::Policy;
use contract_store::{Db, Environment};

use crate::{
    app::{environments, events::Event},
    error::{Error, Result},
};

/// A stored policy that cannot be read gives no answer at all, rather than a lenient one.
pub(super) fn of(environment: &Environment) -> Result<Policy> {
    let stored = environment.policy.as_deref().map(serde_json::from_str).transpose();
    let unreadable =
        |error| Error::Internal(format!("the policy of {}: {error}", environment.details.name));
    Ok(stored.map_err(unreadable)?.unwrap_or_default())
}

pub fn show(db: &mut Db, environment: &str) -> Result<Policy> {
    of(&environments::find(db, environment)?)
}

pub fn set(db: &mut Db, environment: &str, policy: Policy) -> Result<Policy> {
    let mut environment = environments::find(db, environment)?;
    environment.policy = Some(serde_json::json!(policy).to_string());
    db.update_environment(&mut environment)?;
    Event::Upheaval.happened(db)?;
    Ok(policy)
}

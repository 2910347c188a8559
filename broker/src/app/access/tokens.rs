use chrono::TimeDelta;
use contract_model::{
    Digest,
    access::{Caller, Role},
    api::access::{NewToken, Token},
};
use contract_store::{Db, Id};

use super::new_secret;
use crate::{
    app::check_name,
    error::{Error, OrNotFound, Result},
};

/// Lets secret scanners recognise a token.
const PREFIX: &str = "cbt_";
const USUAL_DAYS: u16 = 365;
const MOST_DAYS: u16 = 3650;

pub fn create(db: &mut Db, NewToken { caller, valid_days }: NewToken) -> Result<Token> {
    check_name("name", &caller.name)?;
    let limits = || caller.applications.iter().chain(&caller.environments);
    limits().try_for_each(|name| check_name("limit", name))?;
    if caller.role != Role::Write && limits().next().is_some() {
        return Err(Error::invalid(
            "role",
            "only a write token can be limited to applications and environments",
        ));
    }
    let days = valid_days.unwrap_or(USUAL_DAYS);
    if !(1..=MOST_DAYS).contains(&days) {
        return Err(Error::invalid("validDays", format!("must be from 1 to {MOST_DAYS}")));
    }
    let (secret, expires_at) =
        (format!("{PREFIX}{}", new_secret()), db.now.utc() + TimeDelta::days(days.into()));
    let token = db.create_token(Digest::of(&secret), &caller, expires_at.into())?;
    db.note(format!("created the {} token {} ({})", caller.role, token.id, caller.name));
    Ok(Token { secret: Some(secret), ..token })
}

/// An admin token, if there has never been one.
pub fn create_first(db: &mut Db) -> Result<Option<Token>> {
    let first =
        NewToken { caller: Caller::unlimited("first admin", Role::Admin), valid_days: None };
    db.tokens()?
        .iter()
        .all(|token| token.caller.role < Role::Admin)
        .then(|| create(db, first))
        .transpose()
}

pub fn revoke(db: &mut Db, id: Id) -> Result<Token> {
    let token = db.revoke_token(id)?.or_not_found(|| format!("The token {id}"))?;
    db.note(format!("revoked the token {id} ({})", token.caller.name));
    Ok(token)
}

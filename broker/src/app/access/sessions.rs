use chrono::TimeDelta;
use contract_model::{Digest, access::Caller, api::access::Token};
use contract_store::Db;

use super::new_secret;
use crate::error::Result;

pub const LIFETIME: TimeDelta = TimeDelta::hours(12);

/// Gives the secret for the cookie. A session does not outlive the token that it began with.
pub fn begin(db: &mut Db, caller: &Caller, token: Option<&Token>) -> Result<String> {
    let (secret, end) = (new_secret(), db.now.utc() + LIFETIME);
    let end = token.map_or(end, |token| end.min(token.expires_at));
    db.create_session(Digest::of(&secret), caller, token.map(|token| token.id), end.into())?;
    db.note(format!("{} signed in", caller.name));
    Ok(secret)
}

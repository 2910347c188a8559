use contract_model::{Digest, access::Caller, api::access::Token};
use diesel::prelude::*;
use serde_json::json;

use crate::{Db, Error, Id, Result, Time, connection::run};

diesel::table! {
    tokens {
        id -> BigInt,
        digest -> Text,
        caller -> Text,
        created_at -> BigInt,
        expires_at -> BigInt,
        revoked_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    sessions (digest) {
        digest -> Text,
        caller -> Text,
        token_id -> Nullable<BigInt>,
        expires_at -> BigInt,
    }
}

type TokenRow = (Id, String, String, Time, Time, Option<Time>);

fn token((id, _, caller, created_at, expires_at, revoked_at): TokenRow) -> Result<Token> {
    Ok(Token {
        id,
        caller: read(&caller)?,
        created_at: created_at.utc(),
        expires_at: expires_at.utc(),
        revoked_at: revoked_at.map(Time::utc),
        secret: None,
    })
}

fn read(caller: &str) -> Result<Caller> {
    serde_json::from_str(caller).map_err(|error| Error::Failed(format!("a stored caller: {error}")))
}

impl Db {
    /// Unless it has expired or been revoked.
    pub fn valid_token(&mut self, digest: Digest) -> Result<Option<Token>> {
        let is_valid = tokens::expires_at.gt(self.now).and(tokens::revoked_at.is_null());
        let query = tokens::table.filter(tokens::digest.eq(digest.to_string()).and(is_valid));
        run!(self, query, optional)?.map(token).transpose()
    }

    pub fn tokens(&mut self) -> Result<Vec<Token>> {
        run!(self, tokens::table.order(tokens::id), load)?.into_iter().map(token).collect()
    }

    pub fn create_token(
        &mut self,
        digest: Digest,
        caller: &Caller,
        expires_at: Time,
    ) -> Result<Token> {
        let insert = diesel::insert_into(tokens::table).values((
            tokens::digest.eq(digest.to_string()),
            tokens::caller.eq(json!(caller).to_string()),
            tokens::created_at.eq(self.now),
            tokens::expires_at.eq(expires_at),
        ));
        token(run!(self, insert, get_result)?)
    }

    /// Ends its sessions too.
    pub fn revoke_token(&mut self, id: Id) -> Result<Option<Token>> {
        run!(self, diesel::delete(sessions::table.filter(sessions::token_id.eq(id))), execute)?;
        let unrevoked = tokens::table.find(id).filter(tokens::revoked_at.is_null());
        run!(self, diesel::update(unrevoked).set(tokens::revoked_at.eq(self.now)), execute)?;
        run!(self, tokens::table.find(id), optional)?.map(token).transpose()
    }

    pub fn session(&mut self, digest: Digest) -> Result<Option<Caller>> {
        let query =
            sessions::table.find(digest.to_string()).filter(sessions::expires_at.gt(self.now));
        let caller: Option<String> = run!(self, query.select(sessions::caller), optional)?;
        caller.as_deref().map(read).transpose()
    }

    /// Clears away those that have expired.
    pub fn create_session(
        &mut self,
        digest: Digest,
        caller: &Caller,
        token: Option<Id>,
        expires_at: Time,
    ) -> Result<()> {
        run!(
            self,
            diesel::delete(sessions::table.filter(sessions::expires_at.le(self.now))),
            execute
        )?;
        let insert = diesel::insert_into(sessions::table).values((
            sessions::digest.eq(digest.to_string()),
            sessions::caller.eq(json!(caller).to_string()),
            sessions::token_id.eq(token),
            sessions::expires_at.eq(expires_at),
        ));
        run!(self, insert, execute).map(drop)
    }

    pub fn delete_session(&mut self, digest: Digest) -> Result<()> {
        run!(self, diesel::delete(sessions::table.find(digest.to_string())), execute).map(drop)
    }
}

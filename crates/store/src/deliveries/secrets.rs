use diesel::prelude::*;

use super::schema::secrets;
use crate::{Db, Result, Time, connection::run};

#[derive(Clone, Queryable, Insertable)]
pub struct Secret {
    pub name: String,
    /// Separated by spaces.
    pub hosts: String,
    pub sealed: String,
    pub updated_at: Time,
}

impl Db {
    pub fn secret(&mut self, name: &str) -> Result<Option<Secret>> {
        run!(self, secrets::table.find(name), optional)
    }

    /// By name.
    pub fn secrets(&mut self) -> Result<Vec<Secret>> {
        run!(self, secrets::table.order(secrets::name), load)
    }

    pub fn save_secret(&mut self, secret: &Secret) -> Result<()> {
        self.delete_secret(&secret.name)?;
        run!(self, diesel::insert_into(secrets::table).values(secret), execute).map(drop)
    }

    pub fn delete_secret(&mut self, name: &str) -> Result<()> {
        run!(self, diesel::delete(secrets::table.find(name)), execute).map(drop)
    }
}

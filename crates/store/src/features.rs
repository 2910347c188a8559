use diesel::{dsl::exists, prelude::*};

use crate::{
    Db, Result,
    connection::run,
    deliveries::schema::{repositories, webhooks},
    openapi::schema::provider_contracts,
};

/// What may be in use. A change has no consequences for a feature that is not.
#[derive(Clone, Copy, Queryable)]
pub struct Features {
    pub webhooks: bool,
    /// A webhook or a repository is told when the gate's answer changes.
    pub verdict_watchers: bool,
    pub openapi: bool,
}

impl Db {
    /// Every event asks, so a transaction keeps the answer until it puts a feature to use.
    pub fn features(&mut self) -> Result<Features> {
        if let Some(known) = self.features {
            return Ok(known);
        }
        let enabled = webhooks::table.filter(webhooks::enabled.eq(true));
        let query = diesel::select((
            exists(enabled),
            exists(enabled.filter(webhooks::follows_verdicts.eq(true)))
                .or(exists(repositories::table.select(repositories::application_id))),
            exists(provider_contracts::table.select(provider_contracts::version_id)),
        ));
        Ok(*self.features.insert(run!(self, query, get_result)?))
    }
}

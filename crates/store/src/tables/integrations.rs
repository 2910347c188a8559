use contract_model::Digest;
use diesel::prelude::*;

use super::contents::COLUMNS;
use crate::{
    Application, Content, Db, Id, Result, Time, Window,
    connection::run,
    schema::{applications, contents, integrations},
};

/// A consumer and a provider between which a contract has been published.
#[derive(Clone, Debug, Queryable)]
pub struct Integration {
    pub id: Id,
    pub consumer_id: Id,
    pub consumer: String,
    pub provider_id: Id,
    pub provider: String,
    pub created_at: Time,
}

diesel::alias!(applications as consumers: Consumers, applications as providers: Providers);

// Macros, since a query over aliases has a type too long to write.
macro_rules! columns {
    () => {
        (
            integrations::id,
            integrations::consumer_id,
            consumers.field(applications::name),
            integrations::provider_id,
            providers.field(applications::name),
            integrations::created_at,
        )
    };
}

macro_rules! all {
    () => {
        integrations::table
            .inner_join(
                consumers.on(consumers.field(applications::id).eq(integrations::consumer_id)),
            )
            .inner_join(
                providers.on(providers.field(applications::id).eq(integrations::provider_id)),
            )
            .select(columns!())
    };
}

macro_rules! between {
    ($consumer:expr, $provider:expr) => {
        all!()
            .filter(consumers.field(applications::name).eq($consumer))
            .filter(providers.field(applications::name).eq($provider))
    };
}

impl Db {
    pub fn integration(&mut self, consumer: &str, provider: &str) -> Result<Option<Integration>> {
        run!(self, between!(consumer, provider), optional)
    }

    /// With the content of this digest, if it has had that.
    pub fn integration_with(
        &mut self,
        consumer: &str,
        provider: &str,
        digest: Digest,
    ) -> Result<Option<(Integration, Option<Content>)>> {
        let is_meant = (contents::integration_id.eq(integrations::id))
            .and(contents::digest.eq(digest.to_string()));
        let query = between!(consumer, provider).left_join(contents::table.on(is_meant));
        run!(self, query.select((columns!(), COLUMNS.nullable())), optional)
    }

    pub fn integration_by_id(&mut self, id: Id) -> Result<Integration> {
        run!(self, all!().filter(integrations::id.eq(id)), get_result)
    }

    /// By consumer, then provider.
    pub fn integrations(&mut self) -> Result<Vec<Integration>> {
        self.some_integrations(Window::ALL)
    }

    pub fn some_integrations(&mut self, window: Window) -> Result<Vec<Integration>> {
        let order = (consumers.field(applications::name), providers.field(applications::name));
        run!(self, all!().order(order).offset(window.offset).limit(window.limit), load)
    }

    pub fn count_integrations(&mut self) -> Result<i64> {
        run!(self, integrations::table.count(), get_result)
    }

    /// Those in which the application is on either side.
    pub fn integrations_of(&mut self, application: Id) -> Result<Vec<Integration>> {
        let is_party =
            integrations::consumer_id.eq(application).or(integrations::provider_id.eq(application));
        run!(self, all!().filter(is_party), load)
    }

    pub fn integrations_of_consumer(&mut self, consumer: Id) -> Result<Vec<Integration>> {
        run!(self, all!().filter(integrations::consumer_id.eq(consumer)), load)
    }

    pub fn integrations_of_provider(&mut self, provider: Id) -> Result<Vec<Integration>> {
        run!(self, all!().filter(integrations::provider_id.eq(provider)), load)
    }

    pub fn create_integration(
        &mut self,
        consumer: &Application,
        provider: &Application,
    ) -> Result<Integration> {
        let insert = diesel::insert_into(integrations::table).values((
            integrations::consumer_id.eq(consumer.id),
            integrations::provider_id.eq(provider.id),
            integrations::created_at.eq(self.now),
        ));
        Ok(Integration {
            id: run!(self, insert.returning(integrations::id), get_result)?,
            consumer_id: consumer.id,
            consumer: consumer.name.clone(),
            provider_id: provider.id,
            provider: provider.name.clone(),
            created_at: self.now,
        })
    }

    /// Its contracts and their results go with it.
    pub fn delete_integration(&mut self, id: Id) -> Result<()> {
        run!(self, diesel::delete(integrations::table.find(id)), execute).map(drop)
    }
}

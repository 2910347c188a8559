use contract_model::api::deliveries::Topic;
use diesel::{dsl::exists, prelude::*};

use super::schema::{deliveries, webhooks};
use crate::{Db, Id, Result, Time, connection::run};

#[derive(Clone, Queryable, Selectable)]
pub struct Webhook {
    pub id: Id,
    pub uuid: String,
    #[diesel(embed)]
    pub settings: WebhookSettings,
    pub created_at: Time,
    pub updated_at: Time,
}

#[derive(Clone, Default, Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = webhooks, treat_none_as_null = true)]
pub struct WebhookSettings {
    pub description: Option<String>,
    pub enabled: bool,
    /// Separated by spaces.
    pub topics: String,
    pub consumer: Option<String>,
    pub consumer_label: Option<String>,
    pub provider: Option<String>,
    pub provider_label: Option<String>,
    pub environment: Option<String>,
    pub signing_secret: Option<String>,
    pub request: String,
    pub sealed_request: Option<String>,
    pub base_url: String,
}

impl WebhookSettings {
    pub fn wants(&self, topic: Topic) -> bool {
        self.topics.split(' ').any(|word| word == topic.word())
    }
}

impl Db {
    pub fn webhook(&mut self, uuid: &str) -> Result<Option<Webhook>> {
        let query = webhooks::table.filter(webhooks::uuid.eq(uuid));
        run!(self, query.select(Webhook::as_select()), optional)
    }

    /// Oldest first.
    pub fn webhooks(&mut self) -> Result<Vec<Webhook>> {
        run!(self, webhooks::table.order(webhooks::id).select(Webhook::as_select()), load)
    }

    /// The enabled ones that name no other consumer or provider.
    pub fn webhooks_open_to(&mut self, consumer: &str, provider: &str) -> Result<Vec<Webhook>> {
        let query = webhooks::table
            .filter(webhooks::provider.eq(provider).or(webhooks::provider.is_null()))
            .filter(webhooks::consumer.eq(consumer).or(webhooks::consumer.is_null()));
        let mut found: Vec<Webhook> = run!(self, query.select(Webhook::as_select()), load)?;
        // Not in the query, which would then choose the wrong index.
        found.retain(|webhook| webhook.settings.enabled);
        Ok(found)
    }

    pub fn webhooks_for_verdicts(&mut self) -> Result<Vec<Webhook>> {
        let follows = webhooks::enabled.eq(true).and(webhooks::follows_verdicts.eq(true));
        run!(self, webhooks::table.filter(follows).select(Webhook::as_select()), load)
    }

    /// Those with a delivery that is due and none in flight, the longest unserved first.
    pub fn due_webhooks(&mut self, most: i64) -> Result<Vec<Webhook>> {
        let is_due = deliveries::webhook_id.eq(webhooks::id).and(deliveries::due_at.le(self.now));
        let query = webhooks::table
            .filter(webhooks::enabled.eq(true).and(webhooks::busy_until.le(self.now)))
            .filter(exists(deliveries::table.filter(is_due)))
            .order(webhooks::busy_until);
        run!(self, query.limit(most).select(Webhook::as_select()), load)
    }

    pub fn occupy_webhook(&mut self, id: Id, until: Time) -> Result<()> {
        let update = diesel::update(webhooks::table.find(id)).set(webhooks::busy_until.eq(until));
        run!(self, update, execute).map(drop)
    }

    /// Says whether the claim that ran until `held` was still the current one.
    pub fn release_webhook(&mut self, id: Id, held: Time) -> Result<bool> {
        let row = webhooks::table.find(id).filter(webhooks::busy_until.eq(held));
        Ok(run!(self, diesel::update(row).set(webhooks::busy_until.eq(self.now)), execute)? > 0)
    }

    pub fn save_webhook(&mut self, uuid: &str, settings: &WebhookSettings) -> Result<Webhook> {
        self.features = None;
        let change = (
            settings,
            webhooks::follows_verdicts.eq(settings.wants(Topic::VerdictChanged)),
            webhooks::updated_at.eq(self.now),
        );
        let new = (
            webhooks::uuid.eq(uuid),
            webhooks::busy_until.eq(Time::BEGINNING),
            webhooks::created_at.eq(self.now),
        );
        let insert = diesel::insert_into(webhooks::table).values((new, change));
        let upsert = insert.on_conflict(webhooks::uuid).do_update().set(change);
        run!(self, upsert.returning(Webhook::as_returning()), get_result)
    }

    /// Its deliveries go with it.
    pub fn delete_webhook(&mut self, id: Id) -> Result<()> {
        run!(self, diesel::delete(webhooks::table.find(id)), execute).map(drop)
    }
}

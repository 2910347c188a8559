//! Deliveries of webhooks: the queue, and the log of what left it.

use contract_model::api::deliveries::{DeliveryState, Topic};
use diesel::prelude::*;
use uuid::Uuid;

use super::{
    Webhook,
    schema::{deliveries, webhooks},
};
use crate::{Db, Id, Result, Time, Window, connection::run};

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = deliveries)]
pub struct Delivery {
    pub id: Id,
    pub uuid: String,
    pub webhook_id: Id,
    #[diesel(deserialize_as = String)]
    pub topic: Topic,
    #[diesel(embed)]
    pub cause: Cause,
    #[diesel(embed)]
    pub progress: Progress,
    pub created_at: Time,
}

/// What a delivery is about.
#[derive(Clone, Default, Queryable, Selectable, Insertable)]
#[diesel(table_name = deliveries, treat_none_as_default_value = false)]
pub struct Cause {
    pub is_manual: bool,
    pub integration_id: Option<Id>,
    pub content_id: Option<Id>,
    pub consumer_version_id: Option<Id>,
    pub result_id: Option<Id>,
    pub verifier: Option<String>,
    /// A JSON object.
    pub parameters: String,
}

#[derive(Clone, Copy, Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = deliveries)]
pub struct Progress {
    #[diesel(deserialize_as = String, serialize_as = String)]
    pub state: DeliveryState,
    pub attempts: i32,
    pub due_at: Time,
}

/// Deliveries meet every condition that is given.
#[derive(Clone, Copy, Default)]
pub struct DeliveryFilter<'a> {
    pub uuid: Option<&'a str>,
    pub webhook: Option<Id>,
    pub state: Option<DeliveryState>,
    pub integration: Option<Id>,
    pub consumer_version: Option<Id>,
    pub result: Option<Id>,
}

impl Db {
    pub fn queue_delivery(&mut self, webhook: Id, topic: Topic, cause: &Cause) -> Result<String> {
        let uuid = Uuid::new_v4().to_string();
        let insert = diesel::insert_into(deliveries::table).values((
            deliveries::uuid.eq(&uuid),
            deliveries::webhook_id.eq(webhook),
            deliveries::topic.eq(topic.word()),
            cause,
            Progress { state: DeliveryState::Queued, attempts: 0, due_at: self.now },
            deliveries::created_at.eq(self.now),
            deliveries::log.eq(""),
        ));
        run!(self, insert, execute)?;
        Ok(uuid)
    }

    /// Newest first.
    pub fn deliveries(
        &mut self,
        filter: DeliveryFilter,
        window: Window,
    ) -> Result<Vec<(Delivery, Webhook)>> {
        // A macro, since each database boxes a query into a type of its own.
        macro_rules! matching {
            ($($column:ident = $value:expr),+) => {{
                let mut query = deliveries::table
                    .inner_join(webhooks::table.on(webhooks::id.eq(deliveries::webhook_id)))
                    .select((Delivery::as_select(), Webhook::as_select()))
                    .into_boxed();
                $(if let Some(value) = $value {
                    query = query.filter(deliveries::$column.eq(value));
                })+
                query.order(deliveries::id.desc()).offset(window.offset).limit(window.limit)
            }};
        }
        run!(
            self,
            matching!(
                uuid = filter.uuid,
                webhook_id = filter.webhook,
                state = filter.state.map(DeliveryState::word),
                integration_id = filter.integration,
                consumer_version_id = filter.consumer_version,
                result_id = filter.result
            ),
            load
        )
    }

    /// Those that asked this provider version to verify this content, newest first.
    pub fn deliveries_to_verifier(&mut self, content: Id, verifier: &str) -> Result<Vec<Delivery>> {
        let key = deliveries::content_id.eq(content).and(deliveries::verifier.eq(verifier));
        let query = deliveries::table.filter(key).order(deliveries::id.desc());
        run!(self, query.limit(20).select(Delivery::as_select()), load)
    }

    pub fn next_delivery(&mut self, webhook: Id) -> Result<Delivery> {
        let query = deliveries::table.filter(deliveries::webhook_id.eq(webhook));
        let query = query.order((deliveries::due_at, deliveries::id));
        run!(self, query.select(Delivery::as_select()), first)
    }

    pub fn delivery_log(&mut self, id: Id) -> Result<String> {
        run!(self, deliveries::table.find(id).select(deliveries::log), get_result)
    }

    pub fn record_attempt(&mut self, id: Id, progress: Progress, log: &str) -> Result<()> {
        let change = (progress, deliveries::log.eq(deliveries::log.concat(log)));
        run!(self, diesel::update(deliveries::table.find(id)).set(change), execute).map(drop)
    }

    /// Deletes the old ones among the first few, and says how many went.
    pub fn delete_deliveries_before(&mut self, time: Time, most: i64) -> Result<usize> {
        let first = deliveries::table.order(deliveries::id).limit(most).select(deliveries::id);
        let first: Vec<Id> = run!(self, first, load)?;
        let is_first = deliveries::id.le(first.last().copied().unwrap_or_default());
        let old = deliveries::table.filter(is_first.and(deliveries::created_at.lt(time)));
        run!(self, diesel::delete(old), execute)
    }
}

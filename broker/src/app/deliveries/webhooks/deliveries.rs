//! The queue of webhook deliveries, and their logs.

use std::time::Duration;

use contract_model::api::deliveries::{DeliveryQuery, DeliveryState, DeliverySummary, Topic};
use contract_store::{
    Db, Time, Window,
    deliveries::{Cause, Delivery, DeliveryFilter, Progress, Webhook},
};
use tokio::sync::Notify;

use super::{parameters::Parameters, render::Order};
use crate::{
    app::deliveries::{
        call::{Attempt, Call},
        queue::{Claim, Retries, before},
        safety::Vault,
    },
    error::{Error, OrNotFound, Result},
    http::Links,
};

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
const USUAL_LIMIT: u16 = 50;
const LARGEST_LIMIT: u16 = 1000;

/// Gives the new delivery's uuid.
pub fn queue(db: &mut Db, webhook: &Webhook, topic: Topic, cause: &Cause) -> Result<String> {
    DeliveryClaim::bell().notify_one();
    Ok(db.queue_delivery(webhook.id, topic, cause)?)
}

/// Newest first.
pub fn list(db: &mut Db, query: &DeliveryQuery) -> Result<Vec<DeliverySummary>> {
    let limit = query.limit.unwrap_or(USUAL_LIMIT);
    if !(1..=LARGEST_LIMIT).contains(&limit) {
        return Err(Error::invalid("limit", format!("must be from 1 to {LARGEST_LIMIT}")));
    }
    let webhook = query.webhook.as_ref().map(|uuid| super::find(db, uuid)).transpose()?;
    let (webhook, state) = (webhook.map(|webhook| webhook.id), query.state);
    matching(
        db,
        DeliveryFilter { webhook, state, ..Default::default() },
        Window::first(limit.into()),
    )
}

/// Newest first.
pub fn matching(
    db: &mut Db,
    filter: DeliveryFilter,
    window: Window,
) -> Result<Vec<DeliverySummary>> {
    Ok(db.deliveries(filter, window)?.into_iter().map(summary).collect())
}

/// With its log.
pub fn show(db: &mut Db, uuid: &str) -> Result<DeliverySummary> {
    let found = find(db, uuid)?;
    Ok(DeliverySummary { log: Some(db.delivery_log(found.0.id)?), ..summary(found) })
}

/// Queues the same event anew, for the webhook as it is now. The new delivery takes over from one
/// that is still being tried.
pub fn redeliver(db: &mut Db, uuid: &str) -> Result<DeliverySummary> {
    let (old, webhook) = find(db, uuid)?;
    if !webhook.settings.enabled {
        return Err(Error::Conflict(format!("The webhook {} is disabled.", webhook.uuid)));
    }
    let new = queue(db, &webhook, old.topic, &Cause { is_manual: true, ..old.cause })?;
    if old.progress.due_at != Time::END {
        let given_up = Progress { state: DeliveryState::Failed, due_at: Time::END, ..old.progress };
        db.record_attempt(old.id, given_up, &format!("Replaced by the delivery {new}\n"))?;
    }
    show(db, &new)
}

/// Says whether there may be more to forget.
pub fn forget_old(db: &mut Db) -> Result<bool> {
    Ok(db.delete_deliveries_before(before(db.now, KEPT_FOR), 500)? > 0)
}

fn find(db: &mut Db, uuid: &str) -> Result<(Delivery, Webhook)> {
    let filter = DeliveryFilter { uuid: Some(uuid), ..Default::default() };
    db.deliveries(filter, Window::first(1))?.pop().or_not_found(|| format!("The delivery `{uuid}`"))
}

fn summary((delivery, webhook): (Delivery, Webhook)) -> DeliverySummary {
    let Progress { state, attempts, due_at } = delivery.progress;
    DeliverySummary {
        uuid: delivery.uuid,
        target: super::shown(&webhook.settings).title(),
        webhook: webhook.uuid,
        event: delivery.topic,
        subject: Parameters::from_json(&delivery.cause.parameters).subject(),
        is_manual: delivery.cause.is_manual,
        state,
        attempts: attempts.unsigned_abs(),
        created_at: delivery.created_at.utc(),
        next_attempt_at: (due_at != Time::END).then(|| due_at.utc()),
        log: None,
    }
}

pub struct DeliveryClaim {
    delivery: Delivery,
    order: Order,
    until: Time,
}

impl Claim for DeliveryClaim {
    fn bell() -> &'static Notify {
        static BELL: Notify = Notify::const_new();
        &BELL
    }

    fn is_any_due(db: &mut Db) -> Result<bool> {
        Ok(!db.due_webhooks(1)?.is_empty())
    }

    fn take(db: &mut Db, most: i64, until: Time) -> Result<Vec<Self>> {
        let claims = db.due_webhooks(most)?.into_iter().map(|webhook| {
            db.occupy_webhook(webhook.id, until)?;
            let delivery = db.next_delivery(webhook.id)?;
            let mut parameters = Parameters::from_json(&delivery.cause.parameters);
            parameters.set("eventName", delivery.topic);
            let order = Order::gather(db, delivery.uuid.clone(), webhook.settings, parameters)?;
            Ok(Self { delivery, order, until })
        });
        claims.collect()
    }

    fn call(&self, vault: &Vault, links: &Links) -> Result<Call, String> {
        self.order.call(vault, links)
    }

    fn finish(self, db: &mut Db, attempt: &Attempt, retries: &Retries) -> Result<()> {
        if !db.release_webhook(self.delivery.webhook_id, self.until)? {
            return Ok(());
        }
        let Progress { attempts, due_at, .. } = find(db, &self.delivery.uuid)?.0.progress;
        let (attempts, is_replaced) = (attempts + 1, due_at == Time::END);
        let (state, due_at) = match retries.next(attempts, attempt, db.now) {
            _ if attempt.is_success() => (DeliveryState::Delivered, Time::END),
            Some(next) if !is_replaced => (DeliveryState::Retrying, next),
            _ => (DeliveryState::Failed, Time::END),
        };
        if state == DeliveryState::Failed {
            tracing::warn!(
                delivery = self.delivery.uuid,
                attempts,
                "gave up on a webhook delivery"
            );
        }
        let log = format!("Attempt {attempts}\n{attempt}\n");
        Ok(db.record_attempt(self.delivery.id, Progress { state, attempts, due_at }, &log)?)
    }
}

//! Webhook deliveries and commit statuses, across the broker.

use contract_model::api::deliveries::{DeliveryState, DeliverySummary, RepositorySummary};
use contract_store::{Db, Window, deliveries::DeliveryFilter};
use itertools::Itertools;

use crate::{
    app::deliveries::{statuses::repositories, webhooks::deliveries},
    error::Result,
};

/// A webhook is failing if the last of its deliveries among these did not get through.
const RECENT: Window = Window::first(100);
const RECENT_STATUSES: i64 = 50;

pub enum Failing {
    Webhook(DeliverySummary),
    Statuses { application: String, error: String },
}

pub(super) fn failing(db: &mut Db) -> Result<Vec<Failing>> {
    let retrying = DeliveryFilter { state: Some(DeliveryState::Retrying), ..Default::default() };
    let mut tried = deliveries::matching(db, retrying, RECENT)?;
    tried.append(&mut deliveries::matching(db, DeliveryFilter::default(), RECENT)?);
    let webhooks = (tried.into_iter().filter(|it| it.state != DeliveryState::Queued))
        .unique_by(|it| it.webhook.clone())
        .filter(|it| it.state != DeliveryState::Delivered);
    let mut failing = webhooks.map(Failing::Webhook).collect_vec();
    for (id, application) in db.linked_names("", Window::ALL)? {
        let error = db.commit_statuses(id, RECENT_STATUSES)?.into_iter().find_map(|it| it.error);
        failing.extend(error.map(|error| Failing::Statuses { application, error }));
    }
    Ok(failing)
}

pub fn repositories(db: &mut Db, search: &str, window: Window) -> Result<Vec<RepositorySummary>> {
    db.linked_names(search, window)?.iter().map(|(_, name)| repositories::show(db, name)).collect()
}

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
    let statuses = repositories(db)?.into_iter().filter_map(|repository| {
        let error = repository.statuses.into_iter().find_map(|status| status.error)?;
        Some(Failing::Statuses { application: repository.application, error })
    });
    Ok(webhooks.map(Failing::Webhook).chain(statuses).collect())
}

pub fn repositories(db: &mut Db) -> Result<Vec<RepositorySummary>> {
    let mut all = Vec::new();
    for repository in db.repositories()? {
        let application = db.application_by_id(repository.application_id)?;
        all.push(repositories::show(db, &application.name)?);
    }
    all.sort_by_cached_key(|it| it.application.to_lowercase());
    Ok(all)
}

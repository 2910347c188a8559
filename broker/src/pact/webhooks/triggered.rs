//! Deliveries, which the protocol calls triggered webhooks.

use actix_web::{http::StatusCode, web::Path};
use contract_store::{Window, deliveries::DeliveryFilter};
use itertools::Itertools;
use serde::Deserialize;

use super::views;
use crate::{
    app::{
        contracts::{self, Locator, Scope, Which},
        deliveries::webhooks::deliveries,
        integrations,
        results::{self, Subject},
    },
    error::Error,
    http::{Context, Reply},
};

const NEWEST: Window = Window::first(500);

#[derive(Deserialize)]
pub struct ResultPath {
    provider: String,
    consumer: String,
    digest: String,
    result: String,
}

pub async fn log(cx: Context, uuid: Path<String>) -> Reply {
    let delivery = cx.store.read(move |db| deliveries::show(db, &uuid)).await?;
    let log = delivery.log.filter(|log| !log.is_empty());
    cx.text(StatusCode::OK, log.unwrap_or_else(|| "It has not been tried yet.\n".to_owned()))
}

pub async fn by_pact(cx: Context, path: Path<(String, String, String)>) -> Reply {
    let (provider, consumer, version) = path.into_inner();
    let found = cx.store.scan(move |db| {
        let pact =
            contracts::find(db, &Locator { consumer, provider, which: Which::Version(version) })?;
        let (integration, consumer_version) =
            (Some(pact.pair.id), Some(pact.publication.version_id));
        let filter = DeliveryFilter { integration, consumer_version, ..Default::default() };
        deliveries::matching(db, filter, NEWEST)
    });
    cx.ok(&views::triggered(&cx, &found.await?))
}

pub async fn by_result(cx: Context, path: Path<ResultPath>) -> Reply {
    let found = cx.store.scan(move |db| {
        let ResultPath { provider, consumer, digest, result } = &*path;
        let result =
            Some(results::show(db, Subject { consumer, provider, digest }, result)?.result.id);
        deliveries::matching(db, DeliveryFilter { result, ..Default::default() }, NEWEST)
    });
    cx.ok(&views::triggered(&cx, &found.await?))
}

/// The latest delivery of each webhook and event.
pub async fn status(cx: Context, path: Path<(String, String)>) -> Reply {
    let (provider, consumer) = path.into_inner();
    let reading = cx.store.scan(move |db| {
        let pair = integrations::find(db, &consumer, &provider)?;
        let filter = DeliveryFilter { integration: Some(pair.id), ..Default::default() };
        let all = deliveries::matching(db, filter, NEWEST)?.into_iter();
        let latest =
            all.unique_by(|delivery| (delivery.webhook.clone(), delivery.event)).collect_vec();
        let pact =
            contracts::find(db, &Locator { consumer, provider, which: Which::Latest(Scope::All) });
        Ok::<_, Error>((pair, pact.ok().map(|found| found.publication.version), latest))
    });
    let (pair, version, latest) = reading.await?;
    cx.ok(&views::status(&cx, &pair, version.as_deref(), &latest))
}

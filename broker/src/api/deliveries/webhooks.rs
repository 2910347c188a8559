use actix_web::{http::Method, web::Path};
use contract_model::api::deliveries::{
    DeliveryQuery, DeliverySummary, Outstanding, OutstandingQuery,
};

use super::Endpoint;
use crate::{
    app::deliveries::webhooks::{deliveries, outstanding},
    http::{Body, Context, Reply},
};

pub fn endpoints() -> Vec<Endpoint> {
    let gaps = "/api/outstanding-verifications";
    let triggers = "/api/outstanding-verifications/triggers";
    vec![
        Endpoint::new(Method::GET, "/api/deliveries", "List deliveries, newest first", list)
            .query::<DeliveryQuery>()
            .answer::<Vec<DeliverySummary>>(),
        Endpoint::new(Method::GET, "/api/deliveries/{uuid}", "Show a delivery with its log", show)
            .answer::<DeliverySummary>(),
        Endpoint::new(
            Method::POST,
            "/api/deliveries/{uuid}/redeliveries",
            "Send it again",
            redeliver,
        )
        .answer::<DeliverySummary>(),
        Endpoint::new(Method::GET, gaps, "List the verifications that are missing", list_gaps)
            .query::<OutstandingQuery>()
            .answer::<Vec<Outstanding>>(),
        Endpoint::new(Method::POST, triggers, "Ask for the missing verifications again", trigger)
            .body::<OutstandingQuery>()
            .answer::<Vec<Outstanding>>(),
    ]
}

async fn list(cx: Context) -> Reply {
    let query = cx.parameters()?;
    cx.json(&cx.store.scan(move |db| deliveries::list(db, &query)).await?)
}

async fn show(cx: Context, uuid: Path<String>) -> Reply {
    cx.json(&cx.store.read(move |db| deliveries::show(db, &uuid)).await?)
}

async fn redeliver(cx: Context, uuid: Path<String>) -> Reply {
    cx.json(&cx.store.write(move |db| deliveries::redeliver(db, &uuid)).await?)
}

async fn list_gaps(cx: Context) -> Reply {
    let query = cx.parameters()?;
    cx.json(&cx.store.scan(move |db| outstanding::list(db, &query)).await?)
}

async fn trigger(cx: Context, body: Body) -> Reply {
    let query = body.json()?;
    let mut triggered = Vec::new();
    // A write for each, so that many do not hold up other writers.
    for gap in cx.store.scan(move |db| outstanding::find(db, &query)).await? {
        triggered.push(cx.store.write(|db| gap.trigger(db)).await?);
    }
    cx.json(&triggered)
}

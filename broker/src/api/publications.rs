use actix_web::http::Method;
use contract_model::api::publish::{Publication, Receipt};

use super::Endpoint;
use crate::{
    app::{publishing::Batch, registry::snapshot},
    error::{Error, Result},
    http::{Body, Context, Reply, off_thread_if_large},
};

pub fn endpoints() -> Vec<Endpoint> {
    let summary = "Publish a build's contracts, schemas and profiles, all or none";
    vec![
        Endpoint::new(Method::POST, "/api/publications", summary, publish)
            .body::<Publication>()
            .answer::<Receipt>(),
    ]
}

/// A write is undone when it fails, so a dry run gives its answer as a failure.
struct Undone(Result<Receipt>);

impl From<contract_store::Error> for Undone {
    fn from(error: contract_store::Error) -> Self {
        Self(Err(Error::from(error)))
    }
}

async fn publish(cx: Context, body: Body) -> Reply {
    let mut batch = off_thread_if_large(body, |body| Batch::read(body.json()?)).await?;
    if batch.needs_registry() {
        cx.shared().traffic.save(&cx.store).await;
        batch = cx.store.scan(|db| batch.prepare(db)).await?;
    }
    if batch.is_dry_run {
        let undone = cx.store.write(|db| Err(Undone(batch.publish(db)))).await;
        return cx.json(&undone.or_else(|Undone(answer)| answer)?);
    }
    let receipt = cx.store.write(|db| batch.publish(db)).await?;
    if !receipt.changes.is_empty() {
        snapshot::outlast_leases().await;
    }
    cx.json(&receipt)
}

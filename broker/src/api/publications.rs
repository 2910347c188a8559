use actix_web::http::Method;
use contract_model::api::publish::{Publication, Receipt};

use super::Endpoint;
use crate::{
    app::publishing::Batch,
    http::{Body, Context, Reply, off_thread_if_large},
};

pub fn endpoints() -> Vec<Endpoint> {
    let summary = "Publish a build's contracts, all or none";
    vec![
        Endpoint::new(Method::POST, "/api/publications", summary, publish)
            .body::<Publication>()
            .answer::<Receipt>(),
    ]
}

async fn publish(cx: Context, body: Body) -> Reply {
    let batch = off_thread_if_large(body, |body| Batch::read(body.json()?)).await?;
    cx.json(&cx.store.write(|db| batch.publish(db)).await?)
}

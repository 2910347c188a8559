use actix_web::{http::Method, web::Path};
use contract_model::api::openapi::{
    DocumentPublication, DocumentReceipt, ProviderUsage, PublishedDocument, UsageQuery,
};

use super::Endpoint;
use crate::{
    app::openapi::{
        documents::{self, Upload},
        usage,
    },
    http::{Body, Context, Reply, off_thread_if_large},
};

pub fn endpoints() -> Vec<Endpoint> {
    const DOCUMENT: &str = "/api/providers/{provider}/versions/{version}/openapi";
    const USAGE: &str = "/api/providers/{provider}/usage";
    vec![
        Endpoint::new(Method::PUT, DOCUMENT, "Publish a version's OpenAPI document", publish)
            .body::<DocumentPublication>()
            .answer::<DocumentReceipt>(),
        Endpoint::new(Method::GET, DOCUMENT, "Get a version's OpenAPI document", show)
            .answer::<PublishedDocument>(),
        Endpoint::new(Method::GET, USAGE, "List who uses each operation and field", list_usage)
            .query::<UsageQuery>()
            .answer::<ProviderUsage>(),
    ]
}

async fn publish(cx: Context, path: Path<(String, String)>, body: Body) -> Reply {
    let read = |body: Body| Upload::read(path.into_inner(), body.json()?, "document");
    cx.json(&off_thread_if_large(body, read).await?.publish(&cx.store).await?)
}

async fn show(cx: Context, path: Path<(String, String)>) -> Reply {
    cx.json(&cx.store.scan(move |db| documents::show(db, &path.0, &path.1)).await?)
}

async fn list_usage(cx: Context, provider: Path<String>) -> Reply {
    let query = cx.parameters()?;
    cx.json(&cx.store.scan(move |db| usage::of(db, &provider, query)).await?)
}

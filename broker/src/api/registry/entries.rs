//! The routes about the registry itself.

use std::collections::BTreeMap;

use actix_web::{
    HttpResponse,
    http::header::{self, ContentType},
    web::{self, Path},
};
use contract_compat::{DiffOptions, Direction};
use contract_model::access::Role;
use contract_model::registry::{
    RECENT_DAYS,
    answers::{Identities, Override},
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    app::registry::{self, Comparison, Side, entries, snapshot, traffic},
    error::Error,
    http::{Body, Context, Reply, off_thread_if_large},
};

pub async fn bundle(cx: Context) -> Reply {
    let snapshot = cx.store.read(snapshot::current).await?;
    let tag = format!("\"{}\"", snapshot.digest);
    let is_known = cx.header("if-none-match").is_some_and(|known| known.contains(&tag));
    let mut response = if is_known { HttpResponse::NotModified() } else { HttpResponse::Ok() };
    response.insert_header((header::ETAG, tag)).insert_header((header::CACHE_CONTROL, "no-cache"));
    if is_known {
        return Ok(response.finish());
    }
    Ok(response.content_type(ContentType::json()).body(snapshot.bundle.clone()))
}

pub async fn show(cx: Context, name: Path<String>) -> Reply {
    cx.json(&cx.store.scan(move |db| entries::show(db, &name)).await?)
}

pub async fn retirement(cx: Context, name: Path<String>) -> Reply {
    cx.shared().traffic.save(&cx.store).await;
    cx.json(&cx.store.scan(move |db| registry::retirement(db, &name)).await?)
}

#[derive(Deserialize, JsonSchema)]
pub struct TrafficQuery {
    /// How many days, today included: 30 unless given, and at most 90.
    days: Option<u64>,
    profile: Option<String>,
}

pub async fn traffic(cx: Context) -> Reply {
    let TrafficQuery { days, profile } = cx.parameters()?;
    let days = days.unwrap_or(RECENT_DAYS);
    cx.shared().traffic.save(&cx.store).await;
    cx.json(&cx.store.scan(move |db| traffic::daily(db, days, profile.as_deref())).await?)
}

pub async fn identities(cx: Context) -> Reply {
    let headers = &cx.shared().client_headers;
    // Whoever can only read may be a real client, which must not reach a pending profile.
    let is_verifier = cx.caller().role >= Role::Write;
    cx.json(&Identities {
        platform_header: headers.platform_header.to_string(),
        version_header: headers.version_header.to_string(),
        candidates: if is_verifier {
            cx.store.scan(entries::candidates).await?
        } else {
            BTreeMap::new()
        },
    })
}

pub async fn enable_anyway(cx: Context, body: Body) -> Reply {
    let Override { name, reason } = body.json()?;
    let receipt = cx.store.write(|db| registry::enable_anyway(db, name, reason)).await?;
    snapshot::outlast_leases().await;
    cx.json(&receipt)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DiffRequest {
    old: Side,
    new: Side,
    /// `response` (the default) or `request`.
    #[serde(default)]
    #[schemars(with = "String")]
    direction: Direction,
    /// Do not assume that a writer sends only the properties that it declares.
    #[serde(default)]
    strict: bool,
}

pub async fn diff(cx: Context, body: Body) -> Reply {
    let DiffRequest { old, new, direction, strict } =
        off_thread_if_large(body, |body| body.json()).await?;
    let comparison = cx.store.scan(|db| Comparison::gather(db, old, new)).await?;
    let diff = web::block(move || comparison.run(DiffOptions { direction, strict })).await;
    cx.json(&diff.map_err(|error| Error::Internal(error.to_string()))??)
}

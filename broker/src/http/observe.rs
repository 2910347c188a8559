//! Request ids, the request log and Prometheus metrics.

use std::{sync::Arc, time::Instant};

use actix_web::{
    HttpMessage, HttpRequest,
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    http::{
        StatusCode,
        header::{HeaderName, HeaderValue},
    },
    middleware::Next,
};
use contract_store::access::Errand;
use prometheus_client::{
    encoding::{EncodeLabelSet, text},
    metrics::{
        family::Family,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Registry, Unit},
};

use super::{Context, Reply, shared};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Labels {
    call: &'static str,
    status: u16,
}

pub struct Observer {
    registry: Registry,
    durations: Family<Labels, Histogram, fn() -> Histogram>,
    logs_reads: bool,
}

impl Observer {
    pub fn new(logs_reads: bool) -> Self {
        let durations = Family::new_with_constructor(
            (|| Histogram::new(exponential_buckets(0.000_25, 4.0, 9))) as fn() -> _,
        );
        let mut registry = Registry::with_prefix("contract_broker");
        registry.register_with_unit(
            "request_duration",
            "How long answers take",
            Unit::Seconds,
            durations.clone(),
        );
        Self { registry, durations, logs_reads }
    }
}

pub async fn metrics(cx: Context) -> Reply {
    let mut page = String::new();
    text::encode(&mut page, &cx.shared().observer.registry).expect("a string takes every write");
    let media_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(actix_web::HttpResponse::Ok().content_type(media_type).body(page))
}

/// A proxy's id for the request if it gave a plain one, or else a new one.
pub(super) fn request_id(request: &HttpRequest) -> HeaderValue {
    let is_plain = |id: &&HeaderValue| {
        id.len() <= 64 && id.as_bytes().iter().all(|c| c.is_ascii_alphanumeric() || *c == b'-')
    };
    let known = request
        .extensions()
        .get::<HeaderValue>()
        .or(request.headers().get(REQUEST_ID).filter(is_plain))
        .cloned();
    known.unwrap_or_else(|| {
        let id = HeaderValue::from(rand::random::<u64>());
        request.extensions_mut().insert(id.clone());
        id
    })
}

/// The log has no query, header or body: those can hold secrets.
pub async fn observe(
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let began = Instant::now();
    let mut response = next.call(request).await?;
    let (request, status, took) = (response.request(), response.status(), began.elapsed());
    let (observer, id) = (&shared(request).observer, request_id(request));
    let labels = Labels { call: call(request), status: status.as_u16() };
    observer.durations.get_or_create(&labels).observe(took.as_secs_f64());
    let errand = request.extensions().get::<Arc<Errand>>().cloned();
    let is_notable = errand.as_ref().is_none_or(|it| !it.action.is_empty())
        || (status.is_client_error() && status != StatusCode::NOT_FOUND);
    if is_notable || observer.logs_reads {
        tracing::info!(
            request_id = id.to_str().unwrap_or_default(),
            method = request.method().as_str(),
            path = request.path(),
            status = status.as_u16(),
            milliseconds = took.as_millis() as u64,
            caller = errand.as_ref().map(|it| it.caller.name.as_str()),
            "request"
        );
    }
    response.headers_mut().insert(REQUEST_ID, id);
    Ok(response)
}

/// A few kinds of call, since a label for each path would have no bound.
fn call(request: &HttpRequest) -> &'static str {
    let (path, is_get) = (request.path(), request.method().is_safe());
    match path {
        "/matrix" | "/can-i-deploy" | "/api/gate" => "gate",
        "/contracts/publish" | "/api/publications" => "publish",
        "/api/resolve" => "resolve",
        _ if path.ends_with("/for-verification") => "select",
        _ if path.ends_with("/verification-results") => "result",
        _ if path.starts_with("/pacts/") && is_get => "fetch",
        _ if path.starts_with("/ui") => "page",
        _ if path.starts_with("/diagnostic/") => "probe",
        _ if is_get => "other_read",
        _ => "other_write",
    }
}

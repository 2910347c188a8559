//! The routes that services call on behalf of their clients.

use actix_web::{
    HttpResponse, HttpResponseBuilder,
    http::{StatusCode, header},
};
use contract_model::registry::{CANDIDATE_HEADER, Client, Event};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    app::registry::{clients::Visit, snapshot},
    error::{Error, Result},
    http::{Body, Context, Reply, off_thread_if_large},
    serve::ClientHeaders,
};

#[derive(Deserialize, JsonSchema)]
pub struct Identity {
    #[serde(default)]
    surface: String,
    /// Or in the header `X-Client-Platform`.
    #[serde(default)]
    platform: String,
    /// Or in the header `X-Client-Version`.
    #[serde(default)]
    version: String,
    #[serde(skip)]
    candidate: String,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "it describes a query that is read in parts")]
pub struct EmissionQuery {
    #[serde(flatten)]
    client: Identity,
    #[serde(flatten)]
    options: EmissionOptions,
}

#[derive(Deserialize, JsonSchema)]
struct EmissionOptions {
    /// The profile to check against, instead of the client's.
    profile: Option<String>,
    /// Answer 422 if anything is found.
    #[serde(default)]
    strict: bool,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "it describes what `Event::parse_list` reads")]
pub struct Events {
    events: Vec<Event>,
}

impl Identity {
    fn read(cx: &Context) -> Result<Self> {
        let ClientHeaders { platform_header, version_header } = &cx.shared().client_headers;
        let mut identity: Self = cx.parameters()?;
        for (field, name) in [
            (&mut identity.platform, platform_header.as_str()),
            (&mut identity.version, version_header.as_str()),
            (&mut identity.candidate, CANDIDATE_HEADER),
        ] {
            if field.is_empty() {
                field.push_str(cx.header(name).unwrap_or_default());
            }
        }
        Ok(identity)
    }

    /// The client is never refused, but the service that asks for it knows the surface.
    fn with_surface(self) -> Result<Self> {
        if self.surface.is_empty() {
            Err(Error::invalid("surface", "is missing"))
        } else {
            Ok(self)
        }
    }

    fn client(&self) -> Client<'_> {
        let Self { surface, platform, version, candidate } = self;
        Client { surface, platform, version, candidate }
    }
}

pub async fn resolve(cx: Context) -> Reply {
    let identity = Identity::read(&cx)?.with_surface()?;
    let snapshot = snapshot::recent(&cx.store).await?;
    let visit =
        Visit { snapshot: &snapshot, traffic: &cx.shared().traffic, client: identity.client() };
    let resolution = visit.resolve();
    Ok(for_one_client(resolution.headers()).json(resolution))
}

pub async fn filter_history(cx: Context, body: Body) -> Reply {
    let identity = Identity::read(&cx)?.with_surface()?;
    let (headers, history) = with_events(&cx, identity, body, |visit, events| {
        let resolution = visit.resolve();
        Ok((Vec::from_iter(resolution.headers()), visit.filter_history(&resolution, events)))
    })
    .await?;
    Ok(for_one_client(headers).json(history))
}

pub async fn check_emission(cx: Context, body: Body) -> Reply {
    let EmissionOptions { profile, strict } = cx.parameters()?;
    let identity = Identity::read(&cx)?;
    let identity = if profile.is_some() { identity } else { identity.with_surface()? };
    let report = with_events(&cx, identity, body, move |visit, events| {
        visit.check_emission(profile.as_deref(), &events)
    })
    .await?;
    let fails = strict && !report.findings.is_empty();
    let status = if fails { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
    Ok(HttpResponse::build(status).json(report))
}

async fn with_events<T: Send + 'static>(
    cx: &Context,
    identity: Identity,
    body: Body,
    work: impl FnOnce(Visit, Vec<Event>) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (snapshot, traffic) = (snapshot::recent(&cx.store).await?, cx.shared().traffic.clone());
    off_thread_if_large(body, move |body| {
        let events = Event::parse_list(&body.text()?).map_err(|fault| vec![fault])?;
        work(Visit { snapshot: &snapshot, traffic: &traffic, client: identity.client() }, events)
    })
    .await
}

/// The answer depends on headers, so a shared cache must not give it to another client.
fn for_one_client(
    headers: impl IntoIterator<Item = (&'static str, String)>,
) -> HttpResponseBuilder {
    let mut response = HttpResponse::Ok();
    response.insert_header((header::CACHE_CONTROL, header::HeaderValue::from_static("no-store")));
    for header in headers {
        response.insert_header(header);
    }
    response
}

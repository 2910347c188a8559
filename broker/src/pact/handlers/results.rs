use actix_web::web::Path;
use contract_model::gate::Outcome;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::pacts::PactPath;
use crate::{
    app::results::{self, Report, Subject},
    error::Result,
    http::{Body, Context, Fields, Reply, off_thread_if_large},
    pact::{metadata::Metadata, views::results as view},
};

#[derive(Deserialize)]
pub struct ResultPath {
    provider: String,
    consumer: String,
    digest: String,
    #[serde(default)]
    metadata: String,
    #[serde(default)]
    result: String,
}

impl ResultPath {
    fn subject(&self) -> Subject<'_> {
        Subject { consumer: &self.consumer, provider: &self.provider, digest: &self.digest }
    }
}

pub async fn record(cx: Context, path: Path<ResultPath>, body: Body) -> Reply {
    let work_in_progress = Metadata::parse(&path.metadata).is_work_in_progress;
    let report =
        off_thread_if_large(body, move |body| read_report(body.fields()?, work_in_progress))
            .await?;
    let recorded = cx.store.write(move |db| results::record(db, path.subject(), report)).await?;
    let location = cx.links.result(&recorded.pair, recorded.digest, recorded.result.id);
    cx.saved(true, location, &view::result(&cx.links, &recorded))
}

pub fn read_report(mut fields: Fields, work_in_progress: bool) -> Result<Report> {
    let success = fields.required("success", Fields::optional::<bool>);
    let provider_version = fields.required("providerApplicationVersion", Fields::name);
    let skipped: Vec<String> = fields.optional("skipped").unwrap_or_default();
    let outcome = match (success, skipped.is_empty()) {
        (true, true) => Outcome::Passed,
        (true, false) => Outcome::Partial,
        (false, _) => Outcome::Failed,
    };
    let kept = ["buildUrl", "testResults", "verifiedBy"].into_iter();
    let mut details: Map<_, _> =
        kept.filter_map(|key| Some((key.to_owned(), fields.optional(key)?))).collect();
    if !skipped.is_empty() {
        details.insert("skipped".to_owned(), skipped.into());
    }
    let details = (!details.is_empty()).then(|| Value::from(details).to_string());
    fields.finish(Report { provider_version, outcome, work_in_progress, details })
}

pub async fn show(cx: Context, path: Path<ResultPath>) -> Reply {
    let found = cx.store.read(move |db| results::show(db, path.subject(), &path.result)).await?;
    cx.ok(&view::result(&cx.links, &found))
}

pub async fn delete(cx: Context, path: Path<ResultPath>) -> Reply {
    cx.store.write(move |db| results::delete(db, path.subject(), &path.result)).await?;
    cx.deleted()
}

pub async fn latest(cx: Context, path: Path<PactPath>) -> Reply {
    let locator = path.into_inner().into_locator();
    let found = cx.store.read(move |db| results::latest(db, &locator)).await?;
    cx.ok(&view::result(&cx.links, &found))
}

pub async fn latest_of_version(cx: Context, path: Path<(String, String)>) -> Reply {
    let found = cx.store.read(move |db| results::latest_of_version(db, &path.0, &path.1)).await?;
    cx.ok(&view::summary(&cx.links, cx.here(), &found))
}

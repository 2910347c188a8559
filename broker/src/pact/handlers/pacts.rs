use actix_web::{
    http::{Method, StatusCode},
    web::Path,
};
use contract_model::{Fault, pact::Pact};
use serde::Deserialize;

use super::named_ref;
use crate::{
    app::{
        contracts::{self, Locator, Scope, Which},
        publishing::{self, Contract, OnConflict},
    },
    error::{Error, Result},
    http::{Body, Context, Lasts, Reply, off_thread_if_large, saved_status},
    pact::{metadata::Metadata, views::pacts as view},
};

/// Every way in which a path names one contract.
#[derive(Deserialize)]
pub struct PactPath {
    provider: String,
    consumer: String,
    version: Option<String>,
    digest: Option<String>,
    metadata: Option<String>,
    branch: Option<String>,
    tag: Option<String>,
    untagged: Option<String>,
    before: Option<String>,
    other_version: Option<String>,
    other_digest: Option<String>,
}

impl PactPath {
    fn metadata(&self) -> Option<Metadata> {
        self.metadata.as_deref().map(Metadata::parse)
    }

    pub fn into_locator(self) -> Locator {
        let versions = self.metadata().unwrap_or_default().versions;
        let unnamed = if self.untagged.is_some() { Scope::Untagged } else { Scope::All };
        let scope =
            named_ref(self.branch, self.tag).map_or(unnamed, |(kind, name)| Scope::In(kind, name));
        let which = (self.version.map(Which::Version))
            .or(self.digest.map(|digest| Which::Digest { digest, versions }))
            .or(self.before.map(Which::DistinctBefore))
            .unwrap_or(Which::Latest(scope));
        Locator { consumer: self.consumer, provider: self.provider, which }
    }
}

pub async fn show(cx: Context, path: Path<PactPath>) -> Reply {
    let (metadata, locator) = (path.metadata(), path.into_inner().into_locator());
    let json = cx.remembered(&[], async || {
        let (found, document) = cx.store.read(move |db| contracts::fetch(db, &locator)).await?;
        Ok((view::contract(&cx.links, &found, document, metadata.as_ref()), Lasts::UntilWrite))
    });
    cx.reply_with_json(StatusCode::OK, json.await?)
}

/// PUT publishes, and PATCH merges.
pub async fn publish(cx: Context, path: Path<(String, String, String)>, body: Body) -> Reply {
    let (provider, consumer, version) = path.into_inner();
    let contract =
        off_thread_if_large(body, move |body| read_pact(&body, &consumer, &provider)).await?;
    let on_conflict = if cx.is(Method::PATCH) { OnConflict::Merge } else { OnConflict::Refuse };
    match cx
        .store
        .write(move |db| publishing::publish_one(db, version, contract, on_conflict))
        .await
    {
        Ok((found, document, is_new)) => cx.reply_with_json(
            saved_status(is_new),
            view::contract(&cx.links, &found, document, None),
        ),
        // The clients of this route print a refusal's body as it is.
        Err(error @ Error::Lookalike { .. }) => cx.text(StatusCode::CONFLICT, error.to_string()),
        Err(error) => Err(error),
    }
}

fn read_pact(body: &Body, consumer: &str, provider: &str) -> Result<Contract> {
    let text = body.text()?;
    let pact = Pact::parse(&text).map_err(|faults| body.fields().err().unwrap_or(faults.into()))?;
    let faults = misnamed(&pact, consumer, provider);
    if faults.is_empty() { Ok(pact.into()) } else { Err(faults.into()) }
}

/// Where a pact is not between the applications that its request names.
pub fn misnamed(pact: &Pact, consumer: &str, provider: &str) -> Vec<Fault> {
    [("consumer.name", &pact.consumer, consumer), ("provider.name", &pact.provider, provider)]
        .into_iter()
        .filter(|(_, inside, outside)| inside != outside)
        .map(|(place, inside, outside)| {
            Fault::new(place, format!("is `{inside}`, but the request says `{outside}`"))
        })
        .collect()
}

pub async fn delete(cx: Context, path: Path<PactPath>) -> Reply {
    let locator = path.into_inner().into_locator();
    let left = cx.store.write(move |db| contracts::delete(db, &locator)).await?;
    cx.ok(&view::deleted(&cx.links, left.as_ref()))
}

pub async fn diff(cx: Context, path: Path<PactPath>) -> Reply {
    let mut path = path.into_inner();
    let other = (path.other_version.take().map(Which::Version))
        .or(path.other_digest.take().map(|digest| Which::Digest { digest, versions: Vec::new() }));
    let locator = path.into_locator();
    let comparison = cx.store.scan(move |db| contracts::compare(db, &locator, other)).await?;
    cx.text(StatusCode::OK, view::diff(&comparison))
}

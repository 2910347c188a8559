use actix_web::web::Path;
use serde::Deserialize;

use super::named_ref;
use crate::{
    app::{
        Saved,
        pick::Pick,
        versions::{self, Listing},
    },
    http::{Body, Context, Reply},
    pact::views::versions as view,
};

#[derive(Deserialize)]
pub struct VersionsPath {
    application: String,
    version: Option<String>,
    branch: Option<String>,
    tag: Option<String>,
    environment: Option<String>,
    placed: Option<String>,
}

pub async fn show(cx: Context, path: Path<VersionsPath>) -> Reply {
    let VersionsPath { application, version, branch, tag, .. } = path.into_inner();
    let head = named_ref(branch, tag).map(|(kind, name)| Pick::Head(kind, name));
    let pick = version.map(Pick::Number).or(head).unwrap_or(Pick::Latest);
    let name = application.clone();
    let (found, environments) = cx.store.read(move |db| versions::show(db, &name, &pick)).await?;
    cx.ok(&view::version(&cx.links, &application, &found, &environments))
}

pub async fn list(cx: Context, path: Path<VersionsPath>) -> Reply {
    let VersionsPath { application, branch, tag, environment, placed, .. } = path.into_inner();
    let listing = match named_ref(branch, tag) {
        Some((kind, name)) => Listing::In(kind, name),
        None if environment.is_some() || placed.is_some() => Listing::Placed(environment),
        None => Listing::All,
    };
    let (_, paging) = cx.search()?;
    cx.list(move |db, at| {
        let page = versions::list(db, &application, &listing, paging.window())?;
        Ok(paging.describe(
            at,
            page.total,
            view::list(&at.links, at.here(), &application, &page.items),
        ))
    })
    .await
}

pub async fn save(cx: Context, path: Path<(String, String)>, body: Body) -> Reply {
    let mut fields = body.fields()?;
    let change = (fields.has("buildUrl").then(|| fields.text("buildUrl")), fields.names("tags"));
    let ((build_url, tags), name) = (fields.finish(change)?, path.0.clone());
    let Saved { value: (found, environments), is_new } =
        cx.store.write(move |db| versions::save(db, &path.0, &path.1, build_url, &tags)).await?;
    let location = cx.links.version(&name, &found.version.number);
    cx.saved(is_new, location, &view::version(&cx.links, &name, &found, &environments))
}

pub async fn delete(cx: Context, path: Path<(String, String)>) -> Reply {
    cx.store.write(move |db| versions::delete(db, &path.0, &path.1)).await?;
    cx.deleted()
}

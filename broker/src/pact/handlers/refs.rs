use actix_web::{http::StatusCode, web::Path};
use contract_store::RefKind;
use serde::Deserialize;
use serde_json::json;

use crate::{
    app::{Level, Saved, refs},
    http::{Context, Reply},
    pact::views::refs as view,
};

#[derive(Clone, Deserialize)]
pub struct MembershipPath {
    application: String,
    version: String,
    branch: Option<String>,
    #[serde(default)]
    tag: String,
}

impl MembershipPath {
    fn member(&self) -> refs::Member<'_> {
        let (kind, name) =
            self.branch.as_ref().map_or((RefKind::Tag, &self.tag), |name| (RefKind::Branch, name));
        refs::Member { application: &self.application, version: &self.version, kind, name }
    }
}

pub async fn membership(cx: Context, path: Path<MembershipPath>) -> Reply {
    let asked = path.clone();
    let found = cx.store.read(move |db| refs::membership(db, asked.member())).await?;
    cx.ok(&view::membership(&cx.links, path.member(), found.created_at))
}

pub async fn join(cx: Context, path: Path<MembershipPath>) -> Reply {
    let asked = path.clone();
    let Saved { value, is_new } = cx.store.write(move |db| refs::add(db, asked.member())).await?;
    let location =
        cx.links.membership(&path.application, &path.version, value.of.kind, &value.of.name);
    cx.saved(is_new, location, &view::membership(&cx.links, path.member(), value.created_at))
}

pub async fn leave(cx: Context, path: Path<MembershipPath>) -> Reply {
    cx.store.write(move |db| refs::leave(db, path.member())).await?;
    cx.deleted()
}

pub async fn branch(cx: Context, path: Path<(String, String)>) -> Reply {
    let application = path.0.clone();
    let found = cx.store.read(move |db| refs::find(db, &path.0, RefKind::Branch, &path.1)).await?;
    cx.ok(&view::branch(&cx.links, &application, &found))
}

pub async fn branches(cx: Context, application: Path<String>) -> Reply {
    let (search, paging) = cx.search()?;
    let paging = paging.or_first_page();
    cx.list(move |db, at| {
        let page = refs::branches(db, &application, &search, paging.window())?;
        Ok(paging.describe(at, page.total, view::branches(&at.links, &application, &page.items)))
    })
    .await
}

pub async fn delete_branch(cx: Context, path: Path<(String, String)>) -> Reply {
    cx.store.write(move |db| refs::delete_branch(db, &path.0, &path.1)).await?;
    cx.deleted()
}

pub async fn delete_branches(cx: Context, application: Path<String>) -> Reply {
    let mut query = cx.query();
    let kept = query.names("exclude");
    let kept = query.finish(kept)?;
    let deleted = cx.store.write(move |db| refs::delete_branches(db, &application, kept)).await?;
    let notice = Level::Success.says(format!("Branches deleted: {deleted}."));
    cx.reply(StatusCode::ACCEPTED, &json!({"notices": [notice]}))
}

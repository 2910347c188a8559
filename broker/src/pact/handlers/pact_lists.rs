use actix_web::web::Path;
use contract_store::Window;
use serde::Deserialize;

use super::named_ref;
use crate::{
    app::contracts::{self, Scope},
    http::{Context, Reply},
    pact::views::{pact_lists as view, pacts::deleted},
};

#[derive(Deserialize)]
pub struct ListPath {
    provider: String,
    #[serde(default)]
    consumer: String,
    branch: Option<String>,
    tag: Option<String>,
    main: Option<String>,
    latest: Option<String>,
}

impl ListPath {
    fn scope(&self) -> Scope {
        let unnamed = if self.main.is_some() { Scope::MainBranch } else { Scope::All };
        named_ref(self.branch.clone(), self.tag.clone())
            .map_or(unnamed, |(kind, name)| Scope::In(kind, name))
    }

    fn window(&self) -> Window {
        if self.latest.is_some() { Window::first(1) } else { Window::ALL }
    }
}

pub async fn latest_of_all(cx: Context) -> Reply {
    cx.list(|db, at| Ok(view::latest(&at.links, at.here(), &contracts::latest_of_all(db)?))).await
}

pub async fn of_provider(cx: Context, path: Path<ListPath>) -> Reply {
    cx.list(move |db, at| {
        let found = contracts::of_provider(db, &path.provider, &path.scope(), path.window())?;
        Ok(view::of_provider(&at.links, at.here(), &path.provider, &found))
    })
    .await
}

pub async fn of_pair(cx: Context, path: Path<ListPath>) -> Reply {
    cx.list(move |db, at| {
        let ListPath { consumer, provider, .. } = &*path;
        let found = contracts::of_pair(db, consumer, provider, &path.scope(), path.window())?;
        Ok(view::of_pair(&at.links, at.here(), consumer, provider, &found))
    })
    .await
}

pub async fn delete(cx: Context, path: Path<ListPath>) -> Reply {
    let is_all = matches!(path.scope(), Scope::All);
    let left = cx
        .store
        .write(move |db| contracts::delete_in(db, &path.consumer, &path.provider, &path.scope()))
        .await?;
    if is_all { cx.deleted() } else { cx.ok(&deleted(&cx.links, left.as_ref())) }
}

use actix_web::web::Path;
use contract_store::ApplicationDetails;
use serde_json::json;

use crate::{
    app::{Page, Saved, applications},
    error::Result,
    http::{Body, Context, Fields, List, Reply, Written},
    pact::views::applications as view,
};

pub async fn list(cx: Context) -> Reply {
    listing(cx, None).await
}

pub async fn with_label(cx: Context, label: Path<String>) -> Reply {
    listing(cx, Some(label.into_inner())).await
}

async fn listing(cx: Context, label: Option<String>) -> Reply {
    let (search, paging) = cx.search()?;
    cx.list(move |db, at| {
        let page = applications::list(db, &search, label.as_deref(), paging.window())?;
        Ok(paging.describe(at, page.total, view::list(&at.links, &page.items)))
    })
    .await
}

pub async fn show(cx: Context, name: Path<String>) -> Reply {
    let found = cx.store.read(move |db| applications::show(db, &name)).await?;
    cx.ok(&view::application(&cx.links, &found))
}

pub async fn create(cx: Context, body: Body) -> Reply {
    let mut fields = body.fields()?;
    let name = fields.required("name", Fields::name);
    let change = read_change(fields)?;
    saved(&cx, cx.store.write(move |db| applications::save(db, &name, change)).await?)
}

pub async fn change(cx: Context, name: Path<String>, body: Body) -> Reply {
    let change = read_change(body.fields()?)?;
    saved(&cx, cx.store.write(move |db| applications::save(db, &name, change)).await?)
}

pub async fn replace(cx: Context, name: Path<String>, body: Body) -> Reply {
    let mut details = ApplicationDetails::default();
    read_change(body.fields()?)?(&mut details);
    saved(&cx, cx.store.write(move |db| applications::replace(db, &name, details)).await?)
}

fn saved(cx: &Context, Saved { value, is_new }: Saved<applications::Described>) -> Reply {
    cx.saved(
        is_new,
        cx.links.application(&value.application.name),
        &view::application(&cx.links, &value),
    )
}

/// A field that is given is set, one that is null is cleared, and the others stay.
fn read_change(mut fields: Fields) -> Result<impl FnOnce(&mut ApplicationDetails)> {
    let keys =
        ["displayName", "repositoryUrl", "repositoryName", "repositoryNamespace", "mainBranch"];
    let given = keys.map(|key| fields.has(key).then(|| fields.text(key)));
    fields.finish(move |details: &mut ApplicationDetails| {
        let ApplicationDetails {
            display_name,
            repository_url,
            repository_name,
            repository_namespace,
            main_branch,
        } = details;
        let slots =
            [display_name, repository_url, repository_name, repository_namespace, main_branch];
        for (slot, value) in slots.into_iter().zip(given) {
            if let Some(value) = value {
                *slot = value;
            }
        }
    })
}

pub async fn delete(cx: Context, name: Path<String>) -> Reply {
    cx.store.write(move |db| applications::delete(db, &name)).await?;
    cx.deleted()
}

pub async fn labels(cx: Context) -> Reply {
    let (_, paging) = cx.search()?;
    cx.list(move |db, at| {
        let Page { items, total } = Page::of(db.label_names()?, paging.window());
        let labels = Written::each(&items, |name| json!({"name": name}));
        Ok(paging.describe(at, total, List::at(at.here()).embed("labels", labels)))
    })
    .await
}

pub async fn label(cx: Context, path: Path<(String, String)>) -> Reply {
    let name = path.0.clone();
    let label = cx.store.read(move |db| applications::label(db, &path.0, &path.1)).await?;
    cx.ok(&view::label(&cx.links, &name, &label))
}

pub async fn add_label(cx: Context, path: Path<(String, String)>) -> Reply {
    let name = path.0.clone();
    let Saved { value, is_new } =
        cx.store.write(move |db| applications::add_label(db, &path.0, &path.1)).await?;
    cx.saved(is_new, cx.links.label(&name, &value.name), &view::label(&cx.links, &name, &value))
}

pub async fn remove_label(cx: Context, path: Path<(String, String)>) -> Reply {
    cx.store.write(move |db| applications::remove_label(db, &path.0, &path.1)).await?;
    cx.deleted()
}

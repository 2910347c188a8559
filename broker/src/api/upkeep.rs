use actix_web::{http::Method, web::Path};
use contract_model::api::upkeep::{Destination, Moved, Removal, Rules};
use contract_store::Db;

use super::Endpoint;
use crate::{
    app::{
        registry::snapshot,
        upkeep::{clean_up, merging},
    },
    error::Result,
    http::{Body, Context, Reply},
};

pub fn endpoints() -> Vec<Endpoint> {
    let cleaning = [
        Endpoint::new(Method::POST, "/api/clean-up", "Remove old versions", clean),
        Endpoint::new(
            Method::POST,
            "/api/clean-up/preview",
            "List what clean-up would remove",
            preview,
        ),
    ];
    let moving = [
        Endpoint::new(
            Method::POST,
            "/api/applications/{application}/rename",
            "Give an application a new name",
            rename,
        ),
        Endpoint::new(
            Method::POST,
            "/api/applications/{application}/merge",
            "Move an application's history into another",
            merge,
        ),
    ];
    let cleaning = cleaning.map(|it| it.body::<Rules>().answer::<Removal>());
    cleaning
        .into_iter()
        .chain(moving.map(|it| it.body::<Destination>().answer::<Moved>()))
        .collect()
}

async fn clean(cx: Context, body: Body) -> Reply {
    cx.json(&clean_up::run(&cx.shared().store, &cx.store, body.json()?).await?)
}

async fn preview(cx: Context, body: Body) -> Reply {
    cx.json(&clean_up::preview(&cx.store, body.json()?).await?)
}

async fn rename(cx: Context, name: Path<String>, body: Body) -> Reply {
    change(cx, name, body, merging::rename).await
}

async fn merge(cx: Context, name: Path<String>, body: Body) -> Reply {
    change(cx, name, body, merging::merge).await
}

async fn change(
    cx: Context,
    old: Path<String>,
    body: Body,
    how: fn(&mut Db, &str, &str) -> Result<Moved>,
) -> Reply {
    let Destination { name } = body.json()?;
    let moved = cx.store.write(move |db| how(db, &old, &name)).await?;
    snapshot::outlast_leases().await;
    cx.json(&moved)
}

use actix_web::web::Path;
use contract_store::PlacementKind;
use serde::Deserialize;

use crate::{
    app::{
        Saved,
        placements::{self, Filter},
    },
    http::{Body, Context, Fields, Reply},
    pact::views::placements as view,
};

#[derive(Deserialize)]
pub struct PlacementPath {
    kind: String,
    #[serde(default)]
    application: String,
    #[serde(default)]
    version: String,
    #[serde(default)]
    environment: String,
    #[serde(default)]
    uuid: String,
}

impl PlacementPath {
    fn kind(&self) -> PlacementKind {
        if self.kind == "deployed" { PlacementKind::Deployment } else { PlacementKind::Release }
    }

    fn version(&self) -> (&str, &str) {
        (&self.application, &self.version)
    }
}

/// `target` is the older name.
fn instance(fields: &mut Fields) -> Option<String> {
    fields.name("applicationInstance").or(fields.name("target"))
}

pub async fn record(cx: Context, path: Path<PlacementPath>, body: Body) -> Reply {
    let (mut fields, kind) = (body.fields()?, path.kind());
    let instance = instance(&mut fields).filter(|_| kind == PlacementKind::Deployment);
    let instance = fields.finish(instance)?;
    let Saved { value: (placement, environment), is_new } = (cx.store)
        .write(move |db| {
            placements::record(db, kind, path.version(), &path.environment, instance.as_deref())
        })
        .await?;
    cx.saved(
        is_new,
        cx.links.placement(&placement),
        &view::placement(&cx.links, &placement, &environment),
    )
}

pub async fn show(cx: Context, path: Path<PlacementPath>) -> Reply {
    let (placement, environment) =
        cx.store.read(move |db| placements::find(db, path.kind(), &path.uuid)).await?;
    cx.ok(&view::placement(&cx.links, &placement, &environment))
}

pub async fn change(cx: Context, path: Path<PlacementPath>, body: Body) -> Reply {
    let (mut fields, key) = (body.fields()?, view::Words::of(path.kind()).is_live);
    let is_live = fields.flag(key);
    let change = fields.finish((key, is_live))?;
    let (placement, environment) =
        cx.store.write(move |db| placements::set_live(db, path.kind(), &path.uuid, change)).await?;
    cx.ok(&view::placement(&cx.links, &placement, &environment))
}

pub async fn of_version(cx: Context, path: Path<PlacementPath>) -> Reply {
    let kind = path.kind();
    let (found, environment) = cx
        .store
        .read(move |db| placements::of_version(db, kind, path.version(), &path.environment))
        .await?;
    cx.ok(&view::list(&cx.links, cx.here(), kind, &found, &environment))
}

pub async fn live(cx: Context, path: Path<PlacementPath>) -> Reply {
    let (mut query, kind) = (cx.query(), path.kind());
    let filter = Filter {
        application: query.name("pacticipant"),
        version: query.name("version"),
        instance: (query.has("applicationInstance") || query.has("target"))
            .then(|| instance(&mut query)),
    };
    let filter = query.finish(filter)?;
    cx.list(move |db, at| {
        let (found, environment) = placements::live(db, kind, &path.environment, &filter)?;
        Ok(view::list(&at.links, at.here(), kind, &found, &environment))
    })
    .await
}

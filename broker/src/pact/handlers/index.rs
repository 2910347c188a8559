use serde_json::json;

use crate::{
    http::{Context, Reply},
    pact::views,
};

pub async fn index(cx: Context) -> Reply {
    cx.ok(&views::index::index(&cx.links))
}

pub async fn heartbeat(cx: Context) -> Reply {
    cx.ok(&json!({"ok": true}))
}

pub async fn dependencies(cx: Context) -> Reply {
    cx.store.read(|db| db.environments()).await?;
    cx.ok(&json!({"database": {"ok": true}}))
}

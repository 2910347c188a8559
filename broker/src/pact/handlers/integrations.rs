use actix_web::web::Path;
use serde_json::json;

use crate::{
    app::integrations,
    http::{Context, Reply},
};

pub async fn list(cx: Context) -> Reply {
    let (search, paging) = cx.search()?;
    let page = cx.store.scan(move |db| integrations::list(db, &search, paging.window())).await?;
    let items = page.items.iter().map(|pair| {
        json!({
            "consumer": {"name": pair.consumer},
            "provider": {"name": pair.provider},
            "_links": {
                "pb:group": cx.links.application(&pair.consumer),
                "pb:delete_integration": cx.links.integration(pair),
            },
        })
    });
    let list = json!({"_embedded": {"integrations": Vec::from_iter(items)}, "_links": {"self": cx.here()}});
    cx.ok(&paging.describe(&cx, page.total, list))
}

pub async fn delete(cx: Context, path: Path<(String, String)>) -> Reply {
    let (provider, consumer) = path.into_inner();
    cx.store.write(move |db| integrations::delete(db, &consumer, &provider)).await?;
    cx.deleted()
}

pub async fn delete_all(cx: Context) -> Reply {
    cx.store.write(integrations::delete_all).await?;
    cx.deleted()
}

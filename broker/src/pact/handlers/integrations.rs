use actix_web::web::Path;
use contract_store::Integration;
use serde_json::{Value, json};

use crate::{
    app::integrations,
    http::{Context, Links, Reply},
};

pub async fn list(cx: Context) -> Reply {
    let (search, paging) = cx.search()?;
    cx.list(move |db, at| {
        let page = integrations::list(db, &search, paging.window())?;
        let mut list = json!({"_links": {"self": at.here()}});
        list["_embedded"]["integrations"] =
            page.items.iter().map(|pair| view(&at.links, pair)).collect();
        Ok(paging.describe(at, page.total, list))
    })
    .await
}

fn view(links: &Links, pair: &Integration) -> Value {
    json!({
        "consumer": {"name": pair.consumer},
        "provider": {"name": pair.provider},
        "_links": {
            "pb:group": links.application(&pair.consumer),
            "pb:delete_integration": links.integration(pair),
        },
    })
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

use actix_web::web::Path;
use contract_store::Integration;
use serde_json::{Value, json};

use crate::{
    app::integrations,
    http::{Context, Links, List, Reply, Written},
};

pub async fn list(cx: Context) -> Reply {
    let (search, paging) = cx.search()?;
    cx.list(move |db, at| {
        let page = integrations::list(db, &search, paging.window())?;
        let items = Written::each(&page.items, |pair| view(&at.links, pair));
        Ok(paging.describe(at, page.total, List::at(at.here()).embed("integrations", items)))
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

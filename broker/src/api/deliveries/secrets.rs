use actix_web::{http::Method, web::Path};
use contract_model::api::deliveries::{NewSecret, SecretSummary};

use super::Endpoint;
use crate::{
    app::deliveries::secrets,
    http::{Body, Context, Reply},
};

pub fn endpoints() -> Vec<Endpoint> {
    let one = "/api/secrets/{name}";
    vec![
        Endpoint::new(Method::GET, "/api/secrets", "List the secrets, without their values", list)
            .answer::<Vec<SecretSummary>>(),
        Endpoint::new(Method::PUT, one, "Store a secret for some hosts", save)
            .body::<NewSecret>()
            .answer::<SecretSummary>(),
        Endpoint::new(Method::DELETE, one, "Delete a secret that nothing uses", delete),
    ]
}

async fn list(cx: Context) -> Reply {
    cx.json(&cx.store.read(secrets::list).await?)
}

async fn save(cx: Context, name: Path<String>, body: Body) -> Reply {
    let (new, courier) = (body.json()?, cx.shared().jobs.courier.clone());
    let saving = cx.store.write(move |db| secrets::save(db, &courier.safeguards.vault, &name, new));
    cx.json(&saving.await?)
}

async fn delete(cx: Context, name: Path<String>) -> Reply {
    cx.store.write(move |db| secrets::delete(db, &name)).await?;
    cx.deleted()
}

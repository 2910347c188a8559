use actix_web::{http::Method, web::Path};
use contract_model::{
    access::Caller,
    api::access::{AuditEntry, NewToken, Token},
};
use contract_store::Id;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Endpoint;
use crate::{
    app::access::tokens,
    error::OrNotFound,
    http::{Body, Context, Reply},
};

pub fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::new(
            Method::GET,
            "/api/caller",
            "Say who the broker takes the caller for",
            caller,
        )
        .answer::<Caller>(),
        Endpoint::new(Method::GET, "/api/tokens", "List tokens", list).answer::<Vec<Token>>(),
        Endpoint::new(
            Method::POST,
            "/api/tokens",
            "Create a token, and give its secret once",
            create,
        )
        .body::<NewToken>()
        .answer::<Token>(),
        Endpoint::new(Method::DELETE, "/api/tokens/{id}", "Revoke a token", revoke)
            .answer::<Token>(),
        Endpoint::new(Method::GET, "/api/audit", "List the newest 100 writes", audit)
            .query::<AuditQuery>()
            .answer::<Vec<AuditEntry>>(),
    ]
}

async fn caller(cx: Context) -> Reply {
    cx.json(cx.caller())
}

async fn list(cx: Context) -> Reply {
    cx.json(&cx.store.scan(|db| db.tokens()).await?)
}

async fn create(cx: Context, body: Body) -> Reply {
    let new = body.json()?;
    cx.json(&cx.store.write(|db| tokens::create(db, new)).await?)
}

async fn revoke(cx: Context, id: Path<String>) -> Reply {
    let id = id.parse().ok().or_not_found(|| format!("The token {id}"))?;
    cx.json(&cx.store.write(move |db| tokens::revoke(db, id)).await?)
}

#[derive(Deserialize, JsonSchema)]
pub struct AuditQuery {
    /// Only this caller's.
    pub caller: Option<String>,
    /// Only those before the entry with this id.
    pub before: Option<Id>,
}

impl AuditQuery {
    pub const PAGE_SIZE: i64 = 100;

    pub async fn entries(self, cx: &Context) -> contract_store::Result<Vec<AuditEntry>> {
        let (caller, before) =
            (self.caller.filter(|name| !name.is_empty()), self.before.unwrap_or(Id::MAX));
        cx.store.scan(move |db| db.audit_entries(caller.as_deref(), before, Self::PAGE_SIZE)).await
    }
}

async fn audit(cx: Context) -> Reply {
    cx.json(&cx.parameters::<AuditQuery>()?.entries(&cx).await?)
}

use actix_web::{http::Method, web::Path};
use contract_model::api::deliveries::{Commit, NewRepository, RepositorySummary};

use super::Endpoint;
use crate::{
    app::{
        applications,
        deliveries::{self, statuses::repositories},
        versions,
    },
    error::Error,
    http::{Body, Context, Reply},
};

pub fn endpoints() -> Vec<Endpoint> {
    let repository = "/api/applications/{application}/repository";
    let commit = "/api/applications/{application}/versions/{version}/commit";
    vec![
        Endpoint::new(Method::GET, repository, "Show a repository and its newest statuses", show)
            .answer::<RepositorySummary>(),
        Endpoint::new(Method::PUT, repository, "Keep a status on an application's commits", save)
            .body::<NewRepository>()
            .answer::<RepositorySummary>(),
        Endpoint::new(Method::DELETE, repository, "Stop posting statuses", delete),
        Endpoint::new(Method::PUT, commit, "Say which commit a version was built from", set_commit)
            .body::<Commit>()
            .answer::<Commit>(),
    ]
}

async fn show(cx: Context, application: Path<String>) -> Reply {
    cx.json(&cx.store.read(move |db| repositories::show(db, &application)).await?)
}

async fn save(cx: Context, application: Path<String>, body: Body) -> Reply {
    let (new, base_url) = (body.json()?, cx.links.root().href);
    let courier = cx.shared().jobs.courier.clone();
    let saving = cx.store.write(move |db| {
        repositories::save(db, &courier.safeguards.guard, &application, new, base_url)
    });
    cx.json(&saving.await?)
}

async fn delete(cx: Context, application: Path<String>) -> Reply {
    cx.store.write(move |db| repositories::delete(db, &application)).await?;
    cx.deleted()
}

async fn set_commit(cx: Context, path: Path<(String, String)>, body: Body) -> Reply {
    let commit: Commit = body.json()?;
    let saving = cx.store.write(move |db| {
        let application = applications::ensure(db, &path.0)?;
        let version = versions::ensure(db, application.id, &path.1)?.value;
        deliveries::set_commit(db, &version, &commit.sha)?;
        Ok::<_, Error>(commit)
    });
    cx.json(&saving.await?)
}

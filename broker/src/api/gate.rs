use actix_web::{http::Method, web::Path};
use contract_model::{
    api::gate::{Ask, Decide, Decided, DecisionSummary, Judgement, Newest, NewestQuery, Plan},
    gate::{Decision, Policy, Verdict},
};
use contract_store::{Db, Window};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Endpoint;
use crate::{
    app::{
        gate::{self, Question, decisions, policy},
        openapi::on_demand,
    },
    http::{Body, Context, Reply},
};

const PAGE_SIZE: i64 = 100;

pub fn endpoints() -> Vec<Endpoint> {
    const POLICY: &str = "/api/environments/{environment}/policy";
    vec![
        Endpoint::new(Method::POST, "/api/gate", "Ask whether versions can go, and why", ask)
            .body::<Ask>()
            .answer::<Judgement>(),
        Endpoint::new(Method::POST, "/api/plan", "Find a safe order for several versions", plan)
            .body::<Ask>()
            .answer::<Plan>(),
        Endpoint::new(
            Method::GET,
            "/api/newest-deployable",
            "Find the newest version of a branch that can go",
            newest,
        )
        .query::<NewestQuery>()
        .answer::<Newest>(),
        Endpoint::new(
            Method::POST,
            "/api/decisions",
            "Freeze an answer, and record a deployment or release with it",
            decide,
        )
        .body::<Decide>()
        .answer::<Decided>(),
        Endpoint::new(Method::GET, "/api/decisions", "List decisions, newest first", list)
            .query::<DecisionsQuery>()
            .answer::<Vec<DecisionSummary>>(),
        Endpoint::new(Method::GET, "/api/decisions/{id}", "Get a decision", decision)
            .answer::<Decision>(),
        Endpoint::new(Method::GET, POLICY, "Get an environment's policy", show_policy)
            .answer::<Policy>(),
        Endpoint::new(Method::PUT, POLICY, "Set an environment's policy", set_policy)
            .body::<Policy>()
            .answer::<Policy>(),
    ]
}

async fn ask(cx: Context, body: Body) -> Reply {
    let (question, links) = (Question::try_from(body.json::<Ask>()?)?, cx.links.clone());
    let explain = move |db: &mut Db, question: &Question| gate::explain(db, &links, question);
    let is_unknown = |it: &Judgement| it.verdict == Verdict::Unknown;
    cx.json(&on_demand::answer(&cx.store, question, explain, is_unknown).await?)
}

async fn plan(cx: Context, body: Body) -> Reply {
    let (ask, links) = (body.json()?, cx.links.clone());
    on_demand::prepare(&cx.store, &ask).await?;
    cx.json(&cx.store.scan(move |db| gate::plan::plan(db, &links, ask)).await?)
}

async fn newest(cx: Context) -> Reply {
    cx.json(&on_demand::newest(&cx.store, cx.parameters()?).await?)
}

async fn decide(cx: Context, body: Body) -> Reply {
    let (request, links) = (body.json::<Decide>()?, cx.links.clone());
    on_demand::prepare(&cx.store, &request.question).await?;
    cx.json(&cx.store.write(move |db| decisions::decide(db, &links, request)).await?)
}

#[derive(Deserialize, JsonSchema)]
struct DecisionsQuery {
    application: Option<String>,
    /// Pages hold 100 decisions, and count from 1.
    page: Option<std::num::NonZeroU32>,
}

async fn list(cx: Context) -> Reply {
    let DecisionsQuery { application, page } = cx.parameters()?;
    let window = Window {
        offset: page.map_or(0, |page| i64::from(page.get() - 1) * PAGE_SIZE),
        limit: PAGE_SIZE,
    };
    cx.json(&cx.store.scan(move |db| decisions::list(db, application.as_deref(), window)).await?)
}

async fn decision(cx: Context, id: Path<String>) -> Reply {
    cx.json(&cx.store.read(move |db| decisions::find(db, &id)).await?)
}

async fn show_policy(cx: Context, environment: Path<String>) -> Reply {
    cx.json(&cx.store.read(move |db| policy::show(db, &environment)).await?)
}

async fn set_policy(cx: Context, environment: Path<String>, body: Body) -> Reply {
    let new = body.json()?;
    cx.json(&cx.store.write(move |db| policy::set(db, &environment, new)).await?)
}

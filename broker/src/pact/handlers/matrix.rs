use actix_web::{http::StatusCode, web::Path};
use chrono::{TimeDelta, Utc};
use contract_model::gate::Verdict;
use contract_store::{Db, RefKind};
use serde::Deserialize;

use super::named_ref;
use crate::{
    app::{
        applications,
        gate::{self, Answer, LatestBy, Question, Replacing, Selector, Showing, Table},
        openapi::on_demand,
        pick::Pick,
        refs,
    },
    error::{Error, Result},
    http::{Context, Fields, Lasts, Reply, to_json},
    pact::views::matrix as view,
};

/// How many rows of history are shown unless more are asked for.
const USUAL_LIMIT: u32 = 100;
const LARGEST_LIMIT: u32 = 1_000_000;

pub async fn ask(cx: Context) -> Reply {
    let answered = async { answer(&cx, read(cx.query(), Vec::new())?).await };
    // This route alone gives its errors as a list.
    answered.await.map_err(|error| match error {
        Error::Invalid(faults) => {
            Error::Unanswerable(faults.iter().map(ToString::to_string).collect())
        }
        other => other,
    })
}

pub async fn of_pair(cx: Context, path: Path<(String, String)>) -> Reply {
    let names = <[String; 2]>::from(path.into_inner());
    let selectors =
        names.clone().map(|application| Selector { application, ..Selector::default() });
    cx.store
        .read(move |db| names.iter().try_for_each(|name| applications::find(db, name).map(drop)))
        .await?;
    answer(&cx, read(cx.query(), selectors.into())?).await
}

pub async fn can_i_deploy(cx: Context) -> Reply {
    let mut query = cx.query();
    let selector = Selector {
        application: query.required("pacticipant", Fields::name),
        version: Some(query.required("version", Fields::name)),
        ..Selector::default()
    };
    let (environment, tag) = (given(&mut query, "environment"), given(&mut query, "to"));
    if environment.is_some() == tag.is_some() {
        query.fault("environment", "give either an environment, or a tag as `to`");
    }
    let ignored = query.list("ignore", "pacticipant", read_selector);
    let question =
        Question { selectors: vec![selector], target: target(environment, tag), ignored };
    answer(&cx, query.finish((question, latest_results()))?).await
}

#[derive(Deserialize)]
pub struct HeadPath {
    application: String,
    branch: Option<String>,
    tag: Option<String>,
    environment: Option<String>,
    to: Option<String>,
}

pub async fn can_i_deploy_head(cx: Context, path: Path<HeadPath>) -> Reply {
    let HeadPath { application, branch, tag, environment, to } = path.into_inner();
    if let Some((kind, name)) = named_ref(branch.clone(), tag.clone()) {
        let application = application.clone();
        cx.store.read(move |db| refs::find(db, &application, kind, &name)).await?;
    }
    let selector = Selector { application, branch, tag, latest: true, ..Selector::default() };
    let question = Question {
        selectors: vec![selector],
        target: target(environment, to),
        ignored: Vec::new(),
    };
    answer(&cx, (question, latest_results())).await
}

fn target(environment: Option<String>, tag: Option<String>) -> Option<Pick> {
    environment.map(Pick::live_in).or(tag.map(|name| Pick::Head(RefKind::Tag, name)))
}

fn latest_results() -> Showing {
    Showing { latest_by: Some(LatestBy::PairOfVersions), ..Showing::default() }
}

async fn answer(cx: &Context, asked: (Question, Showing)) -> Reply {
    if cx.accepts("text/plain") && !cx.accepts("json") {
        let (answer, table) = consult(cx, asked).await?;
        return cx.text(StatusCode::OK, view::text(&answer, &table));
    }
    let json = cx.remembered(&[], async || {
        let (answer, table) = consult(cx, asked).await?;
        let lasts = if answer.is_perishable { Lasts::NotAtAll } else { Lasts::UntilWrite };
        Ok((to_json(&view::matrix(&cx.links, &answer, &table)), lasts))
    });
    cx.reply_with_json(StatusCode::OK, json.await?)
}

async fn consult(
    cx: &Context,
    (question, showing): (Question, Showing),
) -> Result<(Answer, Table)> {
    let links = cx.links.clone();
    let ask = move |db: &mut Db, question: &Question| gate::ask(db, &links, question, &showing);
    if question.is_narrow() {
        on_demand::answer(&cx.store, question, ask, |it| it.0.verdict == Verdict::Unknown).await
    } else {
        cx.store.scan(move |db| ask(db, &question)).await
    }
}

fn read(mut query: Fields, mut selectors: Vec<Selector>) -> Result<(Question, Showing)> {
    selectors.extend(query.list("q", "pacticipant", read_selector));
    if selectors.is_empty() {
        query.fault("q", "name at least one application, as q[][pacticipant]=NAME");
    }
    let latest = query.is_set("latest");
    let tagged = |name| {
        if latest { Pick::Head(RefKind::Tag, name) } else { Pick::Members(RefKind::Tag, name) }
    };
    let mut targets = Vec::from_iter(given(&mut query, "environment").map(Pick::live_in));
    targets.extend(given(&mut query, "tag").map(tagged));
    targets.extend(given(&mut query, "branch").map(|name| Pick::Head(RefKind::Branch, name)));
    targets.extend(query.is_set("mainBranch").then_some(Pick::MainHead(RefKind::Branch)));
    if targets.len() > 1 {
        query.fault("environment", "give only one of environment, tag, branch and mainBranch");
    }
    let target = targets.pop().or(latest.then_some(Pick::Latest));
    let question =
        Question { selectors, target, ignored: query.list("ignore", "pacticipant", read_selector) };
    // An answer about one deployment shows every row that it rests on.
    let limit =
        query.number("limit", LARGEST_LIMIT).or((!question.is_narrow()).then_some(USUAL_LIMIT));
    let showing = Showing {
        latest_by: query.optional("latestby"),
        successes: query.values("success").iter().map(|word| word.as_str()?.parse().ok()).collect(),
        since: query
            .number("days", 100_000)
            .map(|days| (Utc::now() - TimeDelta::days(days.into())).into()),
        limit: limit.map(|limit| limit as usize),
    };
    query.finish((question, showing))
}

/// A name that may be left out, but not empty: a pipeline's unset variable must not turn its
/// question into another.
fn given(fields: &mut Fields, key: &str) -> Option<String> {
    fields.has(key).then(|| fields.required(key, Fields::name))
}

fn read_selector(item: &mut Fields) -> Selector {
    let selector = Selector {
        application: item.required("pacticipant", Fields::name),
        version: given(item, "version"),
        branch: given(item, "branch"),
        main_branch: item.is_set("mainBranch"),
        tag: given(item, "tag"),
        environment: given(item, "environment"),
        latest: item.is_set("latest"),
        replacing: Replacing::Everything,
    };
    if selector.version.is_some() && selector.latest {
        item.fault("latest", "cannot go with a version");
    }
    selector
}

use actix_web::{http::StatusCode, web::Path};
use chrono::{DateTime, NaiveDate, NaiveDateTime, Utc};
use contract_model::ContractKind;
use contract_store::{PlacementKind, RefKind};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    app::{
        pick::Pick,
        selection::{self, Request, Selector, states},
    },
    error::Result,
    http::{Body, Context, Fields, Lasts, Reply, to_json},
    pact::views::selection as view,
};

/// A body's keys are in camel case, and a query's are the same in snake case.
type Spelling = fn(&str) -> String;

pub async fn by_body(cx: Context, provider: Path<String>, body: Body) -> Reply {
    let request = read(body.fields()?, str::to_owned)?;
    select(cx, provider.into_inner(), request, body.bytes()).await
}

pub async fn by_query(cx: Context, provider: Path<String>) -> Reply {
    let snake_case: Spelling = |key| {
        key.chars()
            .flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain(c.to_lowercase()))
            .collect()
    };
    let request = read(cx.query(), snake_case)?;
    select(cx, provider.into_inner(), request, &[]).await
}

async fn select(cx: Context, provider: String, request: Request, body: &[u8]) -> Reply {
    let json = cx.remembered(body, async || {
        let selected = cx.store.read(move |db| selection::select(db, &provider, &request)).await?;
        Ok((to_json(&view::selection(&cx.links, cx.here(), &selected)), Lasts::UntilWrite))
    });
    cx.reply_with_json(StatusCode::OK, json.await?)
}

fn read(mut fields: Fields, spell: Spelling) -> Result<Request> {
    let provider_branch = fields.name(&spell("providerVersionBranch"));
    let selectors = fields.list(&spell("consumerVersionSelectors"), "tag", |item| {
        read_selector(item, spell, provider_branch.as_deref())
            .map_err(|cause| item.fault("", cause))
            .ok()
    });
    let key = spell("includeWipPactsSince");
    let since = fields.text(&key).and_then(|text| {
        parse_time(&text)
            .ok_or_else(|| fields.fault(&key, "must be a date such as 2025-01-31"))
            .ok()
    });
    let request = Request {
        selectors: selectors.into_iter().flatten().collect(),
        kinds: fields.optional(&spell("contractKinds")).unwrap_or(vec![ContractKind::Pact]),
        provider_tags: fields.names(&spell("providerVersionTags")),
        with_pending: fields.flag(&spell("includePendingStatus")).unwrap_or(true),
        work_in_progress_since: since.map(Into::into),
        provider_branch,
    };
    fields.finish(request)
}

fn read_selector(
    item: &mut Fields,
    spell: Spelling,
    provider_branch: Option<&str>,
) -> Result<Selector, &'static str> {
    let latest = item.flag("latest");
    let mut picks = Vec::new();
    for (kind, key) in [(RefKind::Branch, "branch"), (RefKind::Tag, "tag")] {
        picks.extend(match item.optional(key) {
            None => None,
            Some(Value::Bool(true)) => Some(Pick::EveryHead(kind)),
            Some(Value::String(name)) if contract_model::name::check(&name).is_ok() => {
                let is_head = latest.unwrap_or(kind == RefKind::Branch);
                Some(if is_head { Pick::Head(kind, name) } else { Pick::Members(kind, name) })
            }
            Some(_) => return Err("a branch or tag must be a name"),
        });
    }
    if item.is_set(&spell("mainBranch")) {
        picks.push(Pick::MainHead(RefKind::Branch));
    }
    if item.is_set(&spell("matchingBranch")) {
        let branch = provider_branch.ok_or("matchingBranch needs the provider version's branch")?;
        picks.push(Pick::Head(RefKind::Branch, branch.to_owned()));
    }
    picks.extend(read_live(item, spell)?);
    let pick = match (picks.pop(), picks.is_empty()) {
        (Some(pick), true) => pick,
        (None, _) if latest == Some(true) => Pick::Latest,
        (None, _) => {
            return Err("must give a branch, a tag, an environment, deployed, released or latest");
        }
        _ => {
            return Err(
                "must choose by only one of branch, tag and environment; add a selector for each",
            );
        }
    };
    let fallback =
        super::named_ref(item.name(&spell("fallbackBranch")), item.name(&spell("fallbackTag")));
    if fallback.is_some() && !matches!(pick, Pick::Head(..) | Pick::MainHead(_)) {
        return Err("a fallback needs a branch, or a tag with latest");
    }
    Ok(Selector {
        consumer: item.name("consumer"),
        pick,
        fallback: fallback.map(|(kind, name)| Pick::Head(kind, name)),
    })
}

fn read_live(item: &mut Fields, spell: Spelling) -> Result<Option<Pick>, &'static str> {
    let environment = item.name("environment");
    let kind =
        match ["deployed", "released", "deployedOrReleased"].map(|key| item.is_set(&spell(key))) {
            [false, false, false] if environment.is_none() => return Ok(None),
            [false, false, _] => None,
            [true, false, false] => Some(PlacementKind::Deployment),
            [false, true, false] => Some(PlacementKind::Release),
            _ => return Err("must give only one of deployed, released and deployedOrReleased"),
        };
    Ok(Some(Pick::Live { environment, kind }))
}

/// A date, or a time with or without a zone: each Pact library writes its own.
fn parse_time(text: &str) -> Option<DateTime<Utc>> {
    let local =
        || text.parse::<NaiveDateTime>().ok().or(text.parse::<NaiveDate>().ok().map(Into::into));
    let without_seconds = || DateTime::parse_from_str(text, "%Y-%m-%dT%H:%M%#z").ok();
    text.parse()
        .ok()
        .or_else(|| Some(local()?.and_utc()))
        .or_else(|| Some(without_seconds()?.to_utc()))
}

#[derive(Deserialize)]
pub struct StatesPath {
    provider: String,
    branch: Option<String>,
    environment: Option<String>,
}

pub async fn provider_states(cx: Context, path: Path<StatesPath>) -> Reply {
    let StatesPath { provider, branch, environment } = path.into_inner();
    let pick =
        branch.map(|name| Pick::Head(RefKind::Branch, name)).or(environment.map(Pick::live_in));
    let pick = pick.unwrap_or(Pick::MainHead(RefKind::Branch));
    cx.ok(&view::states(&cx.store.scan(move |db| states::of_provider(db, &provider, pick)).await?))
}

#[cfg(test)]
mod tests {
    use super::parse_time;

    #[test]
    fn each_library_s_spelling_of_a_time_is_read() {
        let midnight = parse_time("2025-01-31T00:00:00Z");
        assert!(midnight.is_some());
        for text in
            ["2025-01-31", "2025-01-31T00:00:00", "2025-01-31 01:00:00 +0100", "2025-01-31T00:00Z"]
        {
            assert_eq!(parse_time(text), midnight, "{text}");
        }
        assert_eq!(parse_time("01/02/2025"), None);
    }
}

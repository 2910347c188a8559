//! Badges for READMEs, at the Pact Broker's URLs.

use actix_web::{HttpResponse, http::header, web::Path};
use askama::Template;
use contract_model::{
    api::gate::{Ask, Judgement, Subject},
    gate::Verdict,
    name::display_name,
};
use contract_store::Window;
use serde::Deserialize;

use super::{Ui, marks::Marked};
use crate::{
    app::{
        contracts,
        gate::{self, Question},
        overview::{contract, questions},
    },
    error::{Error, Result},
    http::Reply,
    pact::handlers::pacts::PactPath,
};

const PADDING: usize = 6;

#[derive(Template)]
#[template(path = "badge.svg", escape = "html")]
struct Badge {
    label: String,
    status: String,
    colour: &'static str,
    left: usize,
    right: usize,
}

/// The latest pact, by its latest result.
pub async fn of_pact(ui: Ui, path: Path<PactPath>) -> Reply {
    let locator = path.into_inner().into_locator();
    let label = pair_label(&ui, &locator.consumer, &locator.provider);
    let verdict = ui.read(move |db| {
        let content = contracts::find(db, &locator)?.publication.content;
        let latest = contract::latest_results(db, content.id, Window::first(1))?.pop();
        Ok(latest.map_or(Verdict::Unknown, |(_, assessment)| assessment.verdict))
    });
    draw(label, verdict.await, verified)
}

/// The latest versions with two tags, against each other.
pub async fn of_tags(ui: Ui, path: Path<(String, String, String, String)>) -> Reply {
    let (provider, provider_tag, consumer, consumer_tag) = path.into_inner();
    let label = pair_label(&ui, &consumer, &provider);
    let versions = [(consumer.clone(), consumer_tag), (provider, provider_tag)]
        .map(|(application, tag)| Subject { application, tag: Some(tag), ..Subject::default() });
    let ask = Ask { versions: versions.into(), ..Ask::default() };
    let links = ui.cx.links.clone();
    let verdict = ui.read(move |db| {
        let Judgement { verdict, pairs, .. } = gate::explain(db, &links, &ask.try_into()?)?;
        // If the consumer has no contract the gate says yes, but nothing was verified.
        let has_contract = pairs.iter().any(|it| it.pair.consumer == consumer);
        Ok(if verdict == Verdict::Yes && !has_contract { Verdict::Unknown } else { verdict })
    });
    draw(format!("{label} (tagged)"), verdict.await, verified)
}

#[derive(Deserialize)]
pub struct GatePath {
    application: String,
    branch: Option<String>,
    tag: Option<String>,
    environment: Option<String>,
    to: Option<String>,
}

/// Can-i-deploy for a branch or tag, or else can-i-merge for the main branch.
pub async fn of_gate(ui: Ui, path: Path<GatePath>) -> Reply {
    let GatePath { application, branch, tag, environment, to } = path.into_inner();
    let route = branch.as_ref().or(tag.as_ref()).zip(environment.as_ref().or(to.as_ref()));
    let route = route.map(|(from, to)| format!("{from} to {to}: "));
    let usual = if route.is_some() { "can-i-deploy" } else { "can-i-merge" };
    let subject =
        Subject { application, branch, tag, main_branch: route.is_none(), ..Subject::default() };
    let ask = questions::ask(subject, environment, to);
    let verdict = ui.read(|db| Ok(gate::judge(db, &Question::try_from(ask)?)?.verdict)).await;
    let label = ui.optional("label").unwrap_or(usual.to_owned());
    draw(label, verdict, |verdict| route.unwrap_or_default() + verdict.word())
}

fn verified(verdict: Verdict) -> String {
    verdict
        .deployable()
        .map_or("unknown", |passed| if passed { "verified" } else { "failed" })
        .into()
}

fn pair_label(ui: &Ui, consumer: &str, provider: &str) -> String {
    let [consumer, provider] = [consumer, provider].map(|name| {
        let words = display_name(name);
        let initials: String = words.split(' ').filter_map(|word| word.chars().next()).collect();
        if ui.is("initials", "true") && words.contains(' ') { initials } else { name.to_owned() }
    });
    let names = match ui.text("label") {
        "consumer" => consumer,
        "provider" => provider,
        _ => format!("{consumer}/{provider}"),
    };
    format!("{names} pact").to_lowercase()
}

/// What is not there gets a badge too, as a README cannot show an error.
fn draw(label: String, verdict: Result<Verdict>, say: impl FnOnce(Verdict) -> String) -> Reply {
    let (status, tone) = match verdict {
        Ok(verdict) => (say(verdict), verdict.mark().tone),
        Err(Error::NotFound(_) | Error::Invalid(_)) => ("not found".to_owned(), ""),
        Err(error) => return Err(error),
    };
    let colour = match tone {
        "good" => "#1a7f4b",
        "bad" => "#c4322b",
        "open" => "#94620a",
        _ => "#6b7280",
    };
    let label: String = label.chars().filter(|c| !c.is_control()).collect();
    let status: String = status.chars().filter(|c| !c.is_control()).collect();
    let [left, right] = [&label, &status].map(|text| width(text) + 2 * PADDING);
    let svg = Badge { label, status, colour, left, right }.render();
    Ok(HttpResponse::Ok()
        .content_type("image/svg+xml")
        .insert_header((header::CACHE_CONTROL, "no-cache"))
        .insert_header((header::CONTENT_SECURITY_POLICY, "default-src 'none'"))
        .body(svg.map_err(|error| Error::Internal(error.to_string()))?))
}

/// About as many pixels as Verdana takes at 11. The template stretches the text to fit.
fn width(text: &str) -> usize {
    let pixels = |c: char| match c {
        'i' | 'j' | 'l' | 'f' | 'r' | 't' | 'I' | ' ' | '.' | ':' | '/' | '-' | '(' | ')' => 4,
        'm' | 'w' | 'M' | 'W' | '%' | '\u{2e80}'.. => 11,
        _ => 7,
    };
    text.chars().map(pixels).sum()
}

//! The Pact Broker's URLs, opened in a browser, lead to our pages.

use actix_web::{
    HttpRequest,
    guard::GuardContext,
    http::{Method, header},
    web::Path,
};
use serde::Deserialize;
use serde_json::Value;

use super::{Ui, visit::redirect};
use crate::{app::contracts, http::Reply, pact::handlers::pacts::PactPath};

pub fn is_browser(request: &GuardContext) -> bool {
    let head = request.head();
    let accept = head.headers.get(header::ACCEPT).and_then(|value| value.to_str().ok());
    head.method == Method::GET
        && accept.is_some_and(|types| types.contains("text/html") && !types.contains("json"))
        && head.uri.query() != Some("format=json")
}

pub async fn overview(ui: Ui) -> Reply {
    redirect(ui.url_with("", &[("q", ui.text("search"))]))
}

pub async fn api(ui: Ui) -> Reply {
    redirect(ui.url("/api"))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Names {
    application: String,
    version: String,
    branch: String,
    tag: String,
    environment: String,
    to: String,
    consumer: String,
    provider: String,
    result: String,
}

pub async fn application(ui: Ui, names: Path<Names>) -> Reply {
    redirect(
        ui.url_with("/application", &[("name", &names.application), ("branch", &names.branch)]),
    )
}

pub async fn network(ui: Ui, names: Path<Names>) -> Reply {
    redirect(ui.url_by("/network", "focus", &names.application))
}

pub async fn pair(ui: Ui, names: Path<Names>) -> Reply {
    redirect(ui.matrix_url(&names.consumer, &names.provider))
}

pub async fn result(ui: Ui, names: Path<Names>) -> Reply {
    redirect(ui.result_url(&names.result))
}

pub async fn gate(ui: Ui, names: Path<Names>) -> Reply {
    let Names { application, version, branch, tag, environment, to, .. } = &*names;
    redirect(gate_url(
        &ui,
        [application, version, branch, tag, environment, to].map(String::as_str),
    ))
}

pub async fn can_i_deploy(ui: Ui) -> Reply {
    let keys = ["pacticipant", "version", "branch", "tag", "environment", "to"];
    redirect(gate_url(&ui, keys.map(|key| ui.text(key))))
}

fn gate_url(ui: &Ui, values: [&str; 6]) -> String {
    let keys = ["application", "version", "branch", "tag", "environment", "to"];
    ui.url_with("/can-i-deploy", &Vec::from_iter(keys.into_iter().zip(values)))
}

/// One version is a question to the gate, and two applications are their matrix.
pub async fn matrix(ui: Ui) -> Reply {
    let selectors: Vec<Value> = ui.cx.query().values("q");
    let text = |index: usize, key: &str| selectors[index][key].as_str().unwrap_or_default();
    redirect(match selectors.len() {
        1 => {
            let [name, version, branch, tag] =
                ["pacticipant", "version", "branch", "tag"].map(|key| text(0, key));
            gate_url(&ui, [name, version, branch, tag, ui.text("environment"), ui.text("tag")])
        }
        2 => {
            let [first, second] = [0, 1].map(|index| text(index, "pacticipant").to_owned());
            let oriented = ui.read(|db| match db.integration(&first, &second)? {
                Some(_) => Ok((first, second)),
                None => Ok((second, first)),
            });
            let (consumer, provider) = oriented.await?;
            ui.matrix_url(&consumer, &provider)
        }
        _ => ui.url(""),
    })
}

pub async fn contract(ui: Ui, path: Path<PactPath>, request: HttpRequest) -> Reply {
    let locator = path.into_inner().into_locator();
    let found = ui.read(move |db| contracts::find(db, &locator)).await?;
    redirect(match request.match_info().get("diff") {
        Some(_) => ui.diff_url(&found.pair, &found.publication),
        None => ui.contract_url(&found.pair, &found.publication),
    })
}

//! The interactions of a pact, v1 to v4, as exchanges.

use base64::{Engine, prelude::BASE64_STANDARD};
use contract_model::pact::Pact;
use serde_json::{Value, json};

use super::{
    Rule,
    exchange::{Body, Exchange, Expectation, Matcher, Message, form_pairs, pairs, text},
};
use crate::{
    misspelt_in_interaction,
    shape::{items, members},
};

pub fn expectations<'c>(pact: &Pact) -> Vec<Expectation<'c>> {
    let is_v4 = pact.specification().is_some_and(|version| version.starts_with('4'));
    let expectations = pact.interactions.iter().map(|interaction| {
        let mut written: Value =
            serde_json::from_str(&interaction.json.compact()).unwrap_or_default();
        let is_http = written["type"].as_str().is_none_or(|kind| kind == "Synchronous/HTTP")
            && written["request"].is_object()
            && written["response"].is_object();
        let is_v4 = is_v4 || written["type"].is_string();
        let doubt = match is_http {
            true => misspelt_in_interaction(&written).map(|cause| Rule::Uncheckable.at("", cause)),
            false => Some(
                Rule::NeedsLiveRun
                    .at("", "an OpenAPI document can speak only of plain HTTP interactions"),
            ),
        };
        Expectation {
            description: interaction.description().to_owned(),
            exchanges: Vec::from_iter(is_http.then(|| exchange(&mut written, is_v4))),
            doubt,
            calls: Vec::new(),
        }
    });
    expectations.collect()
}

fn exchange<'c>(written: &mut Value, is_v4: bool) -> Exchange<'c> {
    let [request, response] =
        ["request", "response"].map(|part| message(&mut written[part], is_v4));
    let (asked, status) = (&written["request"], &written["response"]["status"]);
    let mut exchange = Exchange {
        method: asked["method"].as_str().unwrap_or("GET").to_uppercase(),
        query: asked["query"].as_str().map_or_else(|| pairs(&asked["query"]), form_pairs),
        request,
        statuses: vec![if status.is_null() { 200 } else { text(status).parse().unwrap_or(0) }],
        response,
        matchers: matchers(&written["response"]["matchingRules"]),
        ..Exchange::default()
    };
    exchange.set_target(asked["path"].as_str().unwrap_or("/"));
    exchange
}

fn message(written: &mut Value, is_v4: bool) -> Message {
    let mut message = Message { headers: pairs(&written["headers"]), body: None };
    let mut content = written["body"].take();
    let mut is_base64 = false;
    if is_v4 && content.get("content").is_some() {
        content["contentType"].as_str().inspect(|name| message.imply_content_type(name));
        is_base64 =
            content["encoded"] == true || text(&content["encoded"]).eq_ignore_ascii_case("base64");
        content = content["content"].take();
    }
    let is_json = message.content_type().is_some_and(|media_type| media_type.is_json());
    let of_text = |text: String| match is_json {
        true => Body::Json(serde_json::from_str(&text).unwrap_or(text.into())),
        false => Body::Text(text),
    };
    message.body = match content {
        Value::Null => None,
        Value::String(text) if text.is_empty() => None,
        Value::String(text) if is_base64 => Some(match BASE64_STANDARD.decode(text) {
            Ok(bytes) => of_text(String::from_utf8_lossy(&bytes).into_owned()),
            Err(_) => Body::Binary,
        }),
        Value::String(text) => Some(of_text(text)),
        json => Some(Body::Json(json)),
    };
    message
}

/// The rules on the body that can ask for more than a type: v2 has `$.body.a`, v3 `body` and `$.a`.
fn matchers(rules: &Value) -> Vec<Matcher> {
    let flat = members(rules).filter_map(|(path, rule)| Some((path.strip_prefix("$.body")?, rule)));
    let grouped = members(&rules["body"]).map(|(path, rule)| (path.trim_start_matches('$'), rule));
    let mut matchers = Vec::new();
    for (path, rule) in flat.chain(grouped).filter(|(_, rule)| rule["combine"] != "OR") {
        for matcher in items(&rule["matchers"]).chain([rule]) {
            let demand = match matcher["regex"].as_str() {
                Some(regex) => json!({"pattern": regex}),
                None if matcher["match"] == "integer" => json!({"multipleOf": 1}),
                None => continue,
            };
            matchers.push(Matcher { path: steps(path), demand });
        }
    }
    matchers
}

/// `.a['b.c'][*]` as `a`, `b.c`, `*`.
fn steps(path: &str) -> Vec<String> {
    let pieces = path.split('\'').enumerate().flat_map(|(index, piece)| match index % 2 {
        1 => vec![piece],
        _ => piece.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect(),
    });
    pieces.map(str::to_owned).collect()
}

//! The interactions and scenarios of a fixture set, as exchanges.

use contract_model::{
    fixture::{ExpectedHeader, Known, PinnedFixtures, Request, Response},
    formula::Formula,
    schema::Schemas,
};
use itertools::Itertools;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::{
    Problem, Rule,
    exchange::{Body, Exchange, Expectation, Message, pairs, text},
    media::MediaType,
};
use crate::shape::{items, members};

/// The keys whose meaning a document can settle. Any other, also one added later, needs a live run.
const OF_SET: [&str; 3] = ["consumer", "provider", "interactions"];
const OF_INTERACTION: [&str; 5] = ["description", "states", "scope", "request", "response"];

pub fn expectations(fixtures: &PinnedFixtures) -> Vec<Expectation<'_>> {
    let (set, schemas) = (&fixtures.set, &fixtures.schemas);
    let (written, known) = (json!(set), Known::in_interaction());
    let mut all = Vec::new();
    for (interaction, keys) in set.interactions.iter().zip(items(&written["interactions"])) {
        let mut exchange = exchange(&interaction.request, Some(&interaction.response), schemas);
        exchange.has_hidden_headers =
            ["scope", "variants"].iter().any(|key| keys.get(key).is_some());
        exchange.has_references = !known.references(&keys["request"], "").is_empty();
        let live =
            members(keys).map(|(key, _)| key.as_str()).find(|key| !OF_INTERACTION.contains(key));
        all.push(Expectation {
            description: interaction.description.clone(),
            exchanges: vec![exchange],
            doubt: live.map(needs_run),
            calls: probes(interaction.requires.iter().chain(&*interaction.ensures)).collect(),
        });
    }
    for (key, listed) in members(&written).filter(|(key, _)| !OF_SET.contains(&key.as_str())) {
        for (index, case) in items(listed).enumerate() {
            all.push(Expectation {
                description: text(case.get("name").unwrap_or(&case["description"])),
                exchanges: Vec::new(),
                calls: calls(fixtures, key, index),
                doubt: Some(needs_run(key)),
            });
        }
    }
    all
}

/// The requests of an item in one of the set's other lists.
fn calls<'c>(
    PinnedFixtures { set, schemas, .. }: &'c PinnedFixtures,
    list: &str,
    index: usize,
) -> Vec<Exchange<'c>> {
    let mut calls = Vec::new();
    let call = |request, response: &Option<Response>| exchange(request, response.as_ref(), schemas);
    match list {
        "scenarios" => {
            calls.extend(probes(&*set.scenarios[index].requires));
            for step in &set.scenarios[index].steps {
                calls.push(call(&step.request, &step.response));
                calls.extend(probes(step.expect.iter().chain(step.capture.values())));
            }
        }
        "sequences" => {
            calls.extend(probes(&*set.sequences[index].requires));
            for (.., step) in set.sequences[index].all_steps() {
                calls.extend(step.request.iter().map(|request| call(request, &step.response)));
                let conditions = step.until.iter().chain(&step.condition).chain(&*step.expect);
                calls.extend(probes(conditions.chain(step.capture.values())));
            }
        }
        "protocols" => {
            calls.extend(
                set.protocols[index].capabilities.iter().map(|it| call(&it.request, &None)),
            );
        }
        _ => {}
    }
    calls
}

fn probes<'c>(
    formulas: impl IntoIterator<Item = &'c Formula>,
) -> impl Iterator<Item = Exchange<'c>> {
    formulas.into_iter().flat_map(Formula::probed_paths).map(|path| {
        let mut probe = Exchange { method: "GET".to_owned(), ..Exchange::default() };
        probe.set_target(&path);
        probe
    })
}

fn needs_run(key: &str) -> Problem {
    Rule::NeedsLiveRun.at(key, format!("only a run against the provider can check `{key}`"))
}

fn exchange<'c>(
    request: &Request,
    response: Option<&Response>,
    schemas: &'c Schemas,
) -> Exchange<'c> {
    let mut exchange = Exchange {
        method: request.method.clone(),
        query: pairs(&json!(request.query)),
        request: message(request),
        ..Exchange::default()
    };
    exchange.set_target(&request.params.iter().fold(
        request.path.clone(),
        |path, (name, value)| {
            let value = utf8_percent_encode(&text(&json!(value)), NON_ALPHANUMERIC).to_string();
            path.replace(&format!("{{{name}}}"), &value)
        },
    ));
    let Some(response) = response else { return exchange };
    exchange.statuses = response.status.to_vec();
    exchange.schema = response.schema.as_ref().map(|it| (it.as_json().into_owned(), schemas));
    for (name, expected) in &response.headers {
        match expected {
            ExpectedHeader::Exactly(value) => {
                exchange.response.headers.push((name.clone(), text(&json!(value))))
            }
            ExpectedHeader::Pattern { matches } => {
                exchange.patterned_headers.push((name.clone(), matches.clone()))
            }
        }
    }
    exchange
}

fn message(request: &Request) -> Message {
    let mut message = Message { headers: pairs(&json!(request.headers)), body: None };
    let is_json = message.content_type().is_some_and(|media_type| media_type.is_json());
    let (body, implied) = if let Some(body) = &request.body {
        (Body::Json(body.clone()), MediaType::JSON)
    } else if let Some(form) = &request.form {
        (Body::Fields(pairs(&json!(form))), MediaType::FORM)
    } else if let Some(parts) = &request.multipart {
        let fields = parts.iter().map(|part| {
            (
                part.name.clone(),
                part.body.as_ref().map_or_else(|| text(&json!(part.text)), ToString::to_string),
            )
        });
        (Body::Fields(fields.collect_vec()), MediaType::MULTIPART)
    } else if let Some(text) = &request.text {
        let json = serde_json::from_str(text).ok().filter(|_| is_json);
        (json.map_or_else(|| Body::Text(text.clone()), Body::Json), "text/plain")
    } else {
        return message;
    };
    message.imply_content_type(implied);
    message.body = Some(body);
    message
}

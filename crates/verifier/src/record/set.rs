//! From exchanges to a fixture set.

use std::collections::{BTreeSet, HashMap};

use contract_compat::infer;
use contract_model::fixture::{
    ExpectedHeader, Interaction, Known, List, Response, Scalar, Scenario, Schema, Step,
};
use itertools::Itertools;
use serde_json::{Value, json};

use super::request::{Writer, is_credential};
use crate::{
    MASK, Settings,
    http::{self, Exchange, is_safe},
    secrets::Secrets,
};

/// How many items of a list an example shows.
const MAX_ITEMS: usize = 3;

/// Reads before the first change stand alone. From there on order matters, so the rest is a scenario.
pub struct Recording {
    pub interactions: Vec<Interaction>,
    pub scenarios: Vec<Scenario>,
    /// What the verifier must be given, as the recording does not hold it.
    pub scope_keys: BTreeSet<String>,
    pub headers: BTreeSet<String>,
}

impl Recording {
    pub(super) fn new(
        all: &[(String, Exchange)],
        settings: &Settings,
        kept_headers: &[String],
    ) -> Self {
        let exchanges = all.iter().map(|(_, exchange)| exchange.clone()).collect_vec();
        let mask = &Secrets::of(settings, &exchanges).masker();
        let (links, scope_keys, headers) = Default::default();
        let known = Known::in_interaction();
        let mut writer = Writer { mask, kept_headers, known, links, scope_keys, headers };
        let reads = exchanges.iter().take_while(|it| is_safe(&it.request.method)).count();

        let requests = all[..reads].iter().map(|(path, it)| writer.request(path, &it.request));
        let requests = requests.collect_vec();
        let answered = requests.iter().zip(&exchanges).filter_map(|(request, exchange)| {
            Some((json!(request).to_string(), (request, exchange.response.as_ref().ok()?)))
        });
        let groups = answered.into_group_map().into_iter().sorted_by(|a, b| a.0.cmp(&b.0));
        let (mut interactions, mut titles) = (Vec::new(), HashMap::new());
        for (_, group) in groups {
            let (request, responses) =
                (group[0].0.clone(), group.iter().map(|it| it.1).collect_vec());
            let title = format!("{} {}", request.method, request.path);
            let turn = *titles.entry(title.clone()).and_modify(|turn| *turn += 1).or_insert(1);
            let description = if turn == 1 { title } else { format!("{title} ({turn})") };
            let response = expectation(&responses, mask);
            interactions.push(Interaction { description, request, response, ..Default::default() });
        }

        writer.known = Known::in_scenario([]);
        for (path, exchange) in &all[reads..] {
            let request = writer.request(path, &exchange.request);
            let response = exchange.response.iter().map(|it| expectation(&[it], mask)).next();
            let steps = &writer.links.steps;
            let is_same = |last: &Step| (&last.request, &last.response) == (&request, &response);
            if !(is_safe(&request.method) && steps.last().is_some_and(is_same)) {
                let name = format!("{}-{}", request.method.to_lowercase(), steps.len() + 1);
                writer.links.push(
                    Step { name, request, response, ..Step::default() },
                    path,
                    exchange,
                );
            }
        }
        let Writer { links, scope_keys, headers, .. } = writer;
        let scenario =
            Scenario { name: "recorded".to_owned(), steps: links.steps, ..Default::default() };
        let scenarios = Vec::from_iter(Some(scenario).filter(|it| !it.steps.is_empty()));
        Self { interactions, scenarios, scope_keys, headers }
    }
}

/// What the responses that have the last one's status and type share.
fn expectation(responses: &[&http::Response], mask: &dyn Fn(&str) -> String) -> Response {
    let sort = |response: &http::Response| (response.status, response.content.media_type());
    let (status, kind) = sort(responses[responses.len() - 1]);
    let alike = responses.iter().filter(|it| sort(it) == (status, kind.clone()));
    let is_json = kind.as_ref().is_some_and(|kind| kind.ends_with("json"));
    let bodies = alike.filter(|_| is_json).filter_map(|it| it.content.value().ok().flatten());
    let bodies = bodies.map(|body| scrubbed(&body, false, mask)).collect_vec();
    let kind = kind.map(|kind| ("content-type".to_owned(), ExpectedHeader::Exactly(Scalar(kind))));
    let schema = (!bodies.is_empty()).then(|| infer(&bodies.iter().collect_vec()));
    Response {
        status: List(vec![status]),
        headers: kind.into_iter().collect(),
        schema: schema.and_then(|schema| Schema::try_from(schema).ok()),
        example: bodies.last().map(abridged),
    }
}

/// Without credentials, but with their types.
fn scrubbed(value: &Value, is_secret: bool, mask: &dyn Fn(&str) -> String) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|it| scrubbed(it, is_secret, mask)).collect(),
        Value::Object(members) => (members.iter())
            .filter(|(name, _)| mask(name) != MASK)
            .map(|(name, it)| (name, scrubbed(it, is_secret || is_credential(name), mask)))
            .collect(),
        Value::String(_) if is_secret => MASK.into(),
        Value::Number(_) if is_secret => 0.into(),
        Value::String(text) => mask(text).into(),
        other => other.clone(),
    }
}

fn abridged(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().take(MAX_ITEMS).map(abridged).collect(),
        Value::Object(members) => members.iter().map(|(name, it)| (name, abridged(it))).collect(),
        other => other.clone(),
    }
}

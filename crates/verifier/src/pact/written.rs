//! A pact's interactions as they are written, and as pact_models reads them.

use std::panic::RefUnwindSafe;

use contract_compat::misspelt_in_interaction;
use contract_model::{Fault, fixture::scalar_text, json::syntax_fault};
use pact_models::{
    PactSpecification::{V3, V4},
    interaction::Interaction,
    message::Message,
    pact::{determine_spec_version, parse_meta_data},
    sync_interaction::RequestResponseInteraction,
    v4::interaction::{V4Interaction, interaction_from_json},
};
use serde_json::Value;

use super::matching::without_panic;

pub type Read = Box<dyn V4Interaction + Send + Sync + RefUnwindSafe>;

#[derive(PartialEq, Eq, Hash)]
pub struct Written {
    pub json: Value,
    is_v4: bool,
    is_message: bool,
}

/// The consumer's name, and the interactions, of a text that `Pact::parse` accepts.
pub fn parse(text: &str) -> Result<(String, Vec<Written>), Fault> {
    let mut document: Value = serde_json::from_str(text).map_err(|error| syntax_fault(&error))?;
    let is_v4 = determine_spec_version("", &parse_meta_data(&document)) == V4;
    let mut all = Vec::new();
    for (list, is_message) in [("interactions", false), ("messages", true)] {
        let listed = document.get_mut(list).and_then(Value::as_array_mut);
        for mut json in listed.map(std::mem::take).unwrap_or_default() {
            let query = json.pointer_mut("/request/query").and_then(Value::as_object_mut);
            query.into_iter().flat_map(|it| it.values_mut()).for_each(spell_out);
            all.push(Written { json, is_v4, is_message });
        }
    }
    Ok((document["consumer"]["name"].as_str().unwrap_or_default().to_owned(), all))
}

/// The library sends a query's values only if they are strings.
fn spell_out(values: &mut Value) {
    if !values.is_array() {
        *values = vec![values.take()].into();
    }
    for value in values.as_array_mut().into_iter().flatten().filter(|it| !it.is_string()) {
        *value = scalar_text(value).map(Value::from).unwrap_or_else(|| value.take());
    }
}

impl Written {
    pub fn read(&self) -> Result<Read, String> {
        let Self { json, is_v4, is_message } = self;
        let is_typed = *is_v4 && json.get("type").is_some();
        if *is_v4 && !is_typed && !is_message {
            return Err("a v4 interaction needs a `type`".to_owned());
        }
        let is_http = match is_typed {
            true => json["type"] == "Synchronous/HTTP",
            false => !is_message && json.get("contents").is_none(),
        };
        if let Some(cause) = is_http.then(|| passed_over(json)).flatten() {
            return Err(cause);
        }
        // Reading v1 and v2 as v3 differs only in that a query may then be an object.
        let read = without_panic(|| match (is_typed, is_http) {
            (true, _) => interaction_from_json("", 0, json).map(Some),
            (_, true) => RequestResponseInteraction::from_json(0, json, &V3).map(|it| it.as_v4()),
            (_, false) => Message::from_json(0, json, &V3).map(|it| it.as_v4()),
        });
        read?.map_err(|error| error.to_string())?.ok_or_else(|| "its type is unknown".to_owned())
    }
}

/// A part that the library would leave out in silence, so that something else would be verified.
fn passed_over(json: &Value) -> Option<String> {
    let (request, response) = (&json["request"], &json["response"]);
    // Some languages write an empty object as `[]`.
    let is_map = |it: &Value| it.is_null() || it.is_object() || it.as_array() == Some(&vec![]);
    let (query, status) = (&request["query"], response.get("status"));
    let is_status = |it: &Value| it.as_u64().is_some_and(|number| number < 1000);
    let demands = [
        (response.is_object(), "response", "an object"),
        (is_map(query) || query.is_string(), "request.query", "an object or a string"),
        (is_map(&request["headers"]), "request.headers", "an object"),
        (is_map(&response["headers"]), "response.headers", "an object"),
        (is_map(&response["matchingRules"]), "response.matchingRules", "an object"),
        (status.is_none_or(is_status), "response.status", "a number of three digits"),
    ];
    let unmet = demands.into_iter().find(|(is_met, ..)| !is_met);
    (unmet.map(|(_, place, form)| format!("`{place}` must be {form}")))
        .or_else(|| misspelt_in_interaction(json))
}

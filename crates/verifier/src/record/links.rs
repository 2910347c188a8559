//! The values that a provider handed out, and that will be others when the traffic is replayed.

use std::collections::HashMap;

use contract_model::fixture::{Step, scalar_text};
use serde_json::Value;

use super::request::is_credential;
use crate::{
    http::{Exchange, is_safe},
    names::{id_stem, is_collection_of, member},
};

/// A shorter value, such as `1`, may be equal to an id by chance.
const UNMISTAKABLE: usize = 8;
const MAX_DEPTH: usize = 4;

struct Source {
    step: usize,
    name: String,
    formula: String,
    /// The last segment of the path that answered with it.
    collection: String,
}

#[derive(Default)]
pub struct Links {
    /// The oldest first.
    by_value: HashMap<String, Vec<Source>>,
    pub steps: Vec<Step>,
}

/// Where a value stands in a request.
#[derive(Clone, Copy)]
pub enum Spot<'a> {
    After { segment: &'a str },
    Named(&'a str),
}

impl Links {
    /// Adds a step, and what its response hands out: tokens, and after a change ids.
    pub fn push(&mut self, step: Step, path: &str, exchange: &Exchange) {
        let body = exchange.response.iter().find_map(|it| it.content.value().ok().flatten());
        let mut found = Vec::new();
        body.iter().for_each(|body| leaves(body, "response_body(this)", 0, &mut found));
        let changes = !is_safe(&exchange.request.method);
        found.retain(|(name, ..)| is_credential(name) || changes && id_stem(name).is_some());
        if let Some(url) = exchange.location().filter(|_| changes) {
            found.push(("link".into(), "response_headers(this).location".into(), url.into()));
        }
        let collection = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        // The shallowest last, since the search is from the end.
        found.sort_by_key(|(_, formula, _)| usize::MAX - formula.len());
        for (name, formula, value) in found {
            let (step, collection) = (self.steps.len(), collection.to_owned());
            self.by_value.entry(value).or_default().push(Source {
                step,
                name,
                formula,
                collection,
            });
        }
        self.steps.push(step);
    }

    /// The reference to an earlier response's value, which its step then captures.
    pub fn reference(&mut self, value: &str, spot: Spot) -> Option<String> {
        let is_meant = |source: &&Source| {
            let own = id_stem(&source.name).filter(|stem| !stem.is_empty());
            match (spot, own) {
                _ if value.len() >= UNMISTAKABLE => true,
                (Spot::After { segment }, Some(own)) => is_collection_of(segment, &own),
                (Spot::After { segment }, None) => segment == source.collection,
                (Spot::Named(name), Some(own)) => id_stem(name) == Some(own),
                (Spot::Named(name), None) => {
                    name == source.name
                        || id_stem(name).is_some_and(|it| is_collection_of(&source.collection, &it))
                }
            }
        };
        let Source { step, name, formula, .. } =
            self.by_value.get(value)?.iter().rfind(is_meant)?;
        let step = &mut self.steps[*step];
        let mut key = key(name);
        while step.capture.get(&key).is_some_and(|known| known.text() != formula) {
            key.push('_');
        }
        step.capture.insert(key.clone(), formula.clone().into());
        Some(format!("${}.{key}", step.name))
    }
}

/// A name as the key of a reference.
pub fn key(name: &str) -> String {
    let key = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if key.starts_with(|c: char| c.is_ascii_alphabetic()) { key } else { format!("_{key}") }
}

/// The strings and numbers in objects, each with its name and the formula that reads it.
fn leaves(value: &Value, formula: &str, depth: usize, found: &mut Vec<(String, String, String)>) {
    for (name, inner) in value.as_object().into_iter().flatten().filter(|_| depth < MAX_DEPTH) {
        let formula = format!("{formula}{}", member(name));
        match scalar_text(inner).filter(|text| !text.is_empty() && !inner.is_boolean()) {
            Some(text) => found.push((name.clone(), formula, text.into_owned())),
            None => leaves(inner, &formula, depth + 1, found),
        }
    }
}

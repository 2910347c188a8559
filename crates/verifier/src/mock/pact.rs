//! Stubs from the HTTP interactions of a pact.

use std::collections::HashMap;

use contract_model::{Fault, fixture::State};
use pact_matching::{
    CoreMatchingContext, DiffConfig, HeaderMatchingContext, headers::match_headers, match_body,
    match_path, match_query,
};
use pact_models::{
    matchingrules::MatchingRule,
    query_strings::parse_query_string,
    v4::{
        http_parts::{HttpRequest, HttpResponse},
        synch_http::SynchronousHttp,
    },
};
use percent_encoding::percent_decode_str;
use regex_syntax::hir::HirKind;

use super::{Literalness, Mock, Pattern, Stub, index::leaves};
use crate::{
    Mismatch,
    http::{Request, Response},
    pact::{matching, written},
};

impl Mock {
    /// Messages are left out.
    pub(super) fn add_pact(&mut self, text: &str) -> Result<(), Fault> {
        for written in written::parse(text)?.1 {
            let read = written.read().map_err(|cause| {
                Fault::new("", format!("{} cannot be read: {cause}", written.json["description"]))
            });
            let Some(http) = read?.as_v4_http() else { continue };
            let SynchronousHttp { description, provider_states, request, response, .. } = http;
            let states = provider_states.into_iter();
            self.stubs.push(Stub {
                description,
                states: states.map(|it| State { name: it.name, ..State::default() }).collect(),
                events: None,
                method: request.method.to_uppercase(),
                literalness: literalness(&request),
                pattern: Box::new(request),
                response: answer(&response),
            });
        }
        Ok(())
    }
}

fn answer(written: &HttpResponse) -> Response {
    let mut response = Response::empty(written.status);
    let content = &mut response.content;
    content.body = written.body.value().unwrap_or_default();
    let usual = written.content_type().filter(|_| !content.body.is_empty());
    content.headers.extend(usual.map(|it| ("content-type".to_owned(), vec![it.to_string()])));
    for (name, values) in written.headers.iter().flatten() {
        let name = name.to_lowercase();
        let lines = if name == "set-cookie" { values.clone() } else { vec![values.join(", ")] };
        content.headers.insert(name, lines);
    }
    response
}

fn rules(expected: &HttpRequest, category: &str) -> CoreMatchingContext {
    let rules = expected.matching_rules.rules_for_category(category);
    CoreMatchingContext::new(DiffConfig::NoUnexpectedKeys, &rules.unwrap_or_default())
}

fn listed_rules(expected: &HttpRequest, category: &str) -> Vec<MatchingRule> {
    let found = expected.matching_rules.rules_for_category(category).unwrap_or_default();
    found.rules.into_values().flat_map(|list| list.rules).collect()
}

/// The texts that a pattern spells out, whatever else it matches.
fn fixed_texts(pattern: &str) -> Vec<String> {
    let Ok(whole) = regex_syntax::parse(pattern) else { return Vec::new() };
    let parts =
        if let HirKind::Concat(parts) = whole.kind() { parts } else { &vec![whole.clone()] };
    let texts = parts.iter().filter_map(|part| match part.kind() {
        HirKind::Literal(text) => str::from_utf8(&text.0).ok(),
        _ => None,
    });
    texts.map(str::to_owned).collect()
}

/// The whole segments among them.
fn fixed_segments(pattern: &str) -> Vec<String> {
    let texts = fixed_texts(pattern);
    let inner = texts.iter().filter_map(|text| Some(text.split_once('/')?.1.rsplit_once('/')?.0));
    inner.flat_map(|text| text.split('/')).map(str::to_owned).collect()
}

fn literalness(expected: &HttpRequest) -> Literalness {
    match &listed_rules(expected, "path")[..] {
        [] | [MatchingRule::Equality] => Literalness::Whole,
        [MatchingRule::Regex(pattern)] => Literalness::Bytes(fixed_texts(pattern).concat().len()),
        _ => Literalness::Bytes(0),
    }
}

impl Pattern for HttpRequest {
    fn path(&self) -> &str {
        &self.path
    }

    fn fits_path(&self, path: &str) -> bool {
        let decoded = percent_decode_str(path).decode_utf8_lossy();
        let fits = |path: &str| match_path(&self.path, path, &rules(self, "path")).is_ok();
        [path, &decoded].into_iter().any(|path| matching::without_panic(|| fits(path)) == Ok(true))
    }

    fn words(&self) -> Vec<String> {
        let rules = |category| listed_rules(self, category);
        let mut words = match &rules("path")[..] {
            [] => self.path.split('/').map(str::to_owned).collect(),
            [MatchingRule::Regex(pattern)] => fixed_segments(pattern),
            _ => Vec::new(),
        };
        if rules("query").is_empty() {
            let values = self.query.iter().flat_map(HashMap::values).flatten().flatten();
            // The library has its own way of decoding these.
            words.extend(values.filter(|it| !it.contains(['%', '+'])).cloned());
        }
        if rules("body").is_empty() && self.content_type().is_some_and(|it| it.is_json()) {
            let body = serde_json::from_slice(&self.body.value().unwrap_or_default());
            words.extend(leaves(&body.unwrap_or_default()));
        }
        words
    }

    fn differences(&self, request: &Request) -> Vec<Mismatch> {
        let actual = Self {
            headers: Some(matching::headers(&request.content)),
            body: matching::body(&request.content),
            ..Self::default()
        };
        let query = request.url.query().and_then(parse_query_string);
        let expected_query = self.query.clone().filter(|it: &HashMap<_, _>| !it.is_empty());
        let header_rules = HeaderMatchingContext::new(&rules(self, "header"));
        matching::mismatches(async {
            let body = match_body(self, &actual, &rules(self, "body"), &header_rules).await;
            let query = match_query(expected_query, query, &rules(self, "query"));
            let headers = match_headers(self.headers.clone(), actual.headers, &header_rules);
            let others = query.into_values().chain(headers.into_values()).flatten();
            others.chain(body.mismatches()).collect()
        })
    }
}

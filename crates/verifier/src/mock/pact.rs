//! Stubs from the HTTP interactions of a pact.

use std::collections::HashMap;

use contract_model::fixture::State;
use pact_matching::{
    CoreMatchingContext, DiffConfig, HeaderMatchingContext, headers::match_headers, match_body,
    match_path, match_query,
};
use pact_models::{
    pact::load_pact_from_json,
    query_strings::parse_query_string,
    v4::{
        http_parts::{HttpRequest, HttpResponse},
        synch_http::SynchronousHttp,
    },
};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{Mock, Pattern, Stub};
use crate::{
    Mismatch,
    http::{Request, Response},
    pact::matching,
};

impl Mock {
    /// Messages are left out.
    pub fn add_pact(&mut self, document: &Value) -> Result<(), String> {
        let pact = matching::without_panic(|| load_pact_from_json("", document))?;
        let interactions = pact.map_err(|error| error.to_string())?.interactions();
        for http in interactions.iter().filter_map(|interaction| interaction.as_v4_http()) {
            let SynchronousHttp { description, provider_states, request, response, .. } = http;
            let states = provider_states.into_iter();
            self.stubs.push(Stub {
                description,
                states: states.map(|it| State { name: it.name, ..State::default() }).collect(),
                events: None,
                method: request.method.to_uppercase(),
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

impl Pattern for HttpRequest {
    fn path(&self) -> &str {
        &self.path
    }

    fn fits_path(&self, path: &str) -> bool {
        let decoded = percent_decode_str(path).decode_utf8_lossy();
        let fits = |path: &str| match_path(&self.path, path, &rules(self, "path")).is_ok();
        [path, &decoded].into_iter().any(|path| matching::without_panic(|| fits(path)) == Ok(true))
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

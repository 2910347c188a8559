//! Finds the few stubs that a request may fit, without looking at the others.
//!
//! A stub has words that every request for it holds: its method, and the fixed segments and values
//! of its path, query and body. It is filed under the one that the fewest other stubs have.

use std::collections::HashMap;

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::Stub;
use crate::http::Request;

pub struct Index(HashMap<String, Vec<usize>>);

impl Index {
    pub fn new(stubs: &[Stub]) -> Self {
        let words = stubs.iter().map(|stub| stub.pattern.words()).collect_vec();
        let all = || stubs.iter().map(|stub| &stub.method).zip(&words);
        let counts = all().flat_map(|(method, words)| words.iter().chain([method])).counts();
        let rarest = all().enumerate().map(|(place, (method, words))| {
            let word = words.iter().chain([method]).min_by_key(|word| counts[word]);
            (word.unwrap_or(method).clone(), place)
        });
        Self(rarest.into_group_map())
    }

    /// The places of the stubs that the request fits, and of some that it does not.
    pub fn candidates(&self, request: &Request) -> Vec<usize> {
        let lists = words(request).into_iter().unique().filter_map(|word| self.0.get(&word));
        lists.flatten().copied().collect()
    }
}

/// By every reading that a pattern may take of the request.
fn words(Request { method, url, content }: &Request) -> Vec<String> {
    let mut words = vec![method.clone()];
    for segment in url.path().split('/') {
        let decoded = percent_decode_str(segment).decode_utf8_lossy();
        words.extend(decoded.split('/').chain([segment, &decoded]).map(str::to_owned));
    }
    words.extend(url.query_pairs().map(|(_, value)| value.into_owned()));
    // A pact takes some types for JSON that do not end in it.
    let as_json = serde_json::from_slice(&content.body).ok();
    let body = as_json.into_iter().chain(content.value().ok().flatten()).dedup();
    words.extend(body.flat_map(|body| leaves(&body)));
    words
}

/// The strings and numbers within a value. Equal numbers give one word, however they are written.
pub fn leaves(value: &Value) -> Vec<String> {
    let of_member = |member: &Value| match member {
        Value::String(text) => vec![text.clone()],
        Value::Number(number) => vec![number.as_f64().unwrap_or_default().abs().to_string()],
        other => leaves(other),
    };
    match value {
        Value::Array(items) => items.iter().flat_map(of_member).collect(),
        Value::Object(members) => members.values().flat_map(of_member).collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use contract_model::fixture::FixtureSet;
    use serde_json::json;

    use super::*;
    use crate::{Original, http::Content, mock::Mock};

    /// Each request as a fixture and in a pact, with the pact's rules left out of the fixture.
    fn stubs(requests: Vec<Value>) -> Vec<Stub> {
        let interactions = requests.into_iter().enumerate().map(|(number, request)| {
            json!({"description": number.to_string(), "request": request, "response": {"status": 200}})
        });
        let mut document =
            json!({"consumer": "a", "provider": "b", "interactions": interactions.collect_vec()});
        let mut mock = Mock::default();
        mock.add(&Original::Pact(document.to_string())).unwrap();
        for interaction in document["interactions"].as_array_mut().unwrap() {
            interaction["request"].as_object_mut().unwrap().remove("matchingRules");
        }
        let set =
            FixtureSet::from_document(document).unwrap().pin_from(&Default::default()).unwrap();
        mock.add(&Original::Fixtures(set.into())).unwrap();
        mock.stubs
    }

    fn request(target: &str, body: &str) -> Request {
        let url = format!("http://localhost{target}").parse().unwrap();
        let content = Content { body: body.to_owned().into(), ..Content::default() };
        Request { method: "POST".to_owned(), url, content }
    }

    fn with_pattern(path: &str, regex: &str) -> Value {
        let rules = json!({"path": {"matchers": [{"match": "regex", "regex": regex}]}});
        json!({"method": "POST", "path": path, "matchingRules": rules})
    }

    #[test]
    fn no_stub_that_fits_is_missed() {
        let by_type = json!({"matchers": [{"match": "type"}]});
        let stubs = stubs(vec![
            json!({"method": "POST", "path": "/caf\u{e9}/a b"}),
            json!({"method": "POST", "path": "/x%2Fy"}),
            json!({"method": "POST", "path": "/x/y"}),
            json!({"method": "POST", "path": "/carts/$state.id/v$state.n"}),
            json!({"method": "POST", "path": "/q", "query": {"a": "1 2"}}),
            json!({"method": "POST", "path": "/q", "query": {"b": "$state.b"}, "matchingRules": {"query": {"b": by_type}}}),
            json!({"method": "POST", "path": "/b", "body": {"n": [2], "s": "x\ny"}}),
            json!({"method": "POST", "path": "/b", "body": {"s": "$$state.s"}, "matchingRules": {"body": {"$.s": by_type}}}),
            with_pattern("/orders/1/lines", r"^/orders/\d+/lines?$"),
            with_pattern("/users/1", r"(?i)/users/\d+|/people/me"),
        ]);
        let requests = [
            ("/caf%C3%A9/a%20b", ""),
            ("/x%2Fy", ""),
            ("/carts/7/v2", ""),
            ("/q?a=1+2", ""),
            ("/q?b=other", ""),
            ("/b", r#"{"s": "x\u000ay", "n": [2.0]}"#),
            ("/b", r#"{"s": "$state.s"}"#),
            ("/orders/22/line", ""),
            ("/USERS/3", ""),
            ("/people/me", ""),
        ];
        let index = Index::new(&stubs);
        for (target, body) in requests {
            let request = request(target, body);
            let fitting = stubs.iter().positions(|stub| stub.fits(&request)).collect_vec();
            let candidates = index.candidates(&request);
            assert!(!fitting.is_empty(), "{target} {body}");
            assert!(fitting.iter().all(|place| candidates.contains(place)), "{target} {body}");
        }
    }

    #[test]
    fn stubs_that_differ_in_any_fixed_part_are_not_looked_at() {
        let kinds = |n| {
            [
                json!({"method": "POST", "path": format!("/items/i{n}")}),
                json!({"method": "POST", "path": "/search", "query": {"q": format!("q{n}")}}),
                json!({"method": "POST", "path": "/graph", "body": {"ids": [n]}}),
                with_pattern(&format!("/kind{n}/x"), &format!("/kind{n}/[a-z]+")),
            ]
        };
        let index = Index::new(&stubs((0..50).flat_map(kinds).collect()));
        for (target, body) in [
            ("/items/i7", ""),
            ("/search?q=q7", ""),
            ("/graph", r#"{"ids": [7]}"#),
            ("/kind7/y", ""),
        ] {
            assert_eq!(index.candidates(&request(target, body)).len(), 2, "{target}");
        }
    }
}

use std::slice;

use itertools::Itertools;
use serde_json::json;

use super::{
    Checker, best, bodies, conform::Conformance, is_standard_header, parameters, reliance::Reliance,
};
use crate::{
    generate::{Draw, Style},
    openapi::{
        Problem, Rule,
        exchange::{Body, Exchange},
        media::MediaType,
        operation::{Operation, Representation, Response},
    },
    shape::Shape,
};

impl Checker<'_> {
    /// The provider may answer with any expected status that it declares, so each must fit.
    pub(super) fn responses(&mut self, operation: &Operation, exchange: &Exchange) -> Vec<Problem> {
        let declared = exchange
            .statuses
            .iter()
            .filter_map(|status| Some((*status, operation.response(*status)?)));
        let (by_default, listed): (Vec<_>, Vec<_>) =
            declared.partition(|(_, (key, _))| *key == "DEFAULT");
        let mut problems = Vec::new();
        if listed.is_empty() {
            let (expected, known) =
                (exchange.statuses.iter().join(" or "), operation.responses.keys().join(", "));
            problems.push(match by_default.is_empty() {
                true => Rule::StatusUnknown
                    .at("response.status", format!("{operation} has no {expected}, only {known}")),
                false => Rule::StatusByDefault
                    .at("response.status", format!("only the default response covers {expected}")),
            });
        }
        for (status, (_, response)) in if listed.is_empty() { by_default } else { listed } {
            problems.extend(self.headers(response, exchange));
            problems.extend(self.content(status, response, exchange));
        }
        problems
    }

    fn headers(&self, response: &Response, exchange: &Exchange) -> Vec<Problem> {
        let (catalog, expected) = (&self.document.catalog, &exchange.response.headers);
        let mut problems = Vec::new();
        for name in
            expected.iter().chain(&exchange.patterned_headers).map(|(name, _)| name).unique()
        {
            let place = crate::path::member("response.header", name);
            match response.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name)) {
                Some(header) => {
                    let own = parameters::own(catalog, header, expected);
                    if !own.is_empty() {
                        problems.extend(parameters::check(
                            catalog,
                            header,
                            &own,
                            Rule::ResponseHeaderInvalid,
                            &place,
                        ));
                    }
                    if let Some(pattern) = exchange.pattern_for(name) {
                        let demand = json!({"pattern": pattern});
                        let both = Shape::new(catalog, [&header.schema, &demand]);
                        if Draw::new(0).value(&both, Style::Smallest, 0).is_none() {
                            problems.push(unmatched(name, pattern));
                        }
                    }
                }
                None if name.eq_ignore_ascii_case("content-type") => {}
                None if is_standard_header(name) => {
                    problems.push(
                        Rule::FieldOptional
                            .at(place, "the provider does not promise this standard header"),
                    );
                }
                None => problems.push(
                    Rule::ResponseHeaderUnknown.at(place, "the provider does not declare it"),
                ),
            }
        }
        problems
    }

    fn content(&mut self, status: u16, response: &Response, exchange: &Exchange) -> Vec<Problem> {
        let (declared, body) = (&response.content, &exchange.response.body);
        let expects_body = body.is_some() || exchange.schema.is_some();
        if declared.is_empty() {
            let unknown = Rule::ResponseBodyUnknown
                .at("response.body", format!("the provider declares no body for {status}"));
            return Vec::from_iter(expects_body.then_some(unknown));
        }
        let is_json = matches!(body, Some(Body::Json(_))) || exchange.schema.is_some();
        let accepted = exchange
            .request
            .header("accept")
            .map(|it| MediaType::accepted(&it))
            .unwrap_or_default();
        let mut candidates = bodies::representations(declared, &accepted, is_json);
        let mut problems = Vec::new();
        if candidates.is_empty() {
            // Servers send their errors whatever the request accepts.
            if status < 400 {
                let known = declared.iter().map(|it| &it.media_type).join(", ");
                problems.push(
                    Rule::AcceptUnmet
                        .at("request.header.accept", format!("the provider sends only {known}")),
                );
            }
            candidates = bodies::representations(declared, &[], is_json);
        }
        if let Some(expected) = exchange.response.content_type() {
            let typed = bodies::representations(declared, slice::from_ref(&expected), is_json);
            candidates.retain(|candidate| typed.iter().any(|it| std::ptr::eq(*it, *candidate)));
            candidates = if candidates.is_empty() { typed } else { candidates };
        }
        if let Some(pattern) = exchange.pattern_for("content-type") {
            let matches = |it: &MediaType| self.document.catalog.matches(pattern, &it.to_string());
            if accepted.is_empty() {
                candidates = declared.iter().collect();
            }
            candidates.retain(|it| it.media_type.is_range() || matches(&it.media_type));
            if candidates.is_empty() {
                return [problems, vec![unmatched("content-type", pattern)]].concat();
            }
        }
        let checked = best(candidates.into_iter().map(|declared| self.body(declared, exchange)));
        problems
            .extend(checked.unwrap_or_else(|| vec![bodies::unknown_type("response", declared)]));
        problems
    }

    fn body(&mut self, declared: &Representation, exchange: &Exchange) -> Vec<Problem> {
        let (catalog, place) = (&self.document.catalog, "response.body");
        let media_type =
            exchange.response.content_type().unwrap_or_else(|| declared.media_type.clone());
        let is_json =
            matches!(exchange.response.body, Some(Body::Json(_))) || exchange.schema.is_some();
        let has_type = exchange.response.content_type().is_some();
        if is_json
            && !has_type
            && !media_type.is_json()
            && !media_type.is_range()
            && !media_type.is("text/plain")
        {
            return vec![bodies::unknown_type("response", slice::from_ref(declared))];
        }
        match (&declared.schema, &exchange.response.body, &exchange.schema) {
            (_, None, None) => Vec::new(),
            (None, ..) if is_json => vec![
                Rule::ResponseBodyUnknown.at(place, "the provider declares no schema for the body"),
            ],
            (None, ..) => vec![bodies::unchecked(place)],
            (Some(promised), _, Some((expected, registry))) => {
                self.promises.check(catalog, promised, expected, registry)
            }
            (Some(schema), Some(body), _) => {
                match bodies::value(catalog, body, &media_type, schema) {
                    Some(value) => {
                        let reliance =
                            Reliance { matchers: &exchange.matchers, samples: &mut self.samples };
                        Conformance::of_response(catalog, reliance).check(schema, &value, place)
                    }
                    None => vec![bodies::unchecked(place)],
                }
            }
        }
    }
}

fn unmatched(header: &str, pattern: &str) -> Problem {
    let message = format!("the document shows no value that matches {pattern}");
    Rule::NeedsLiveRun.at(crate::path::member("response.header", header), message)
}

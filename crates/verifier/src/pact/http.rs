use std::collections::HashMap;

use contract_model::formula::Address;
use itertools::Itertools;
use pact_matching::{
    CoreMatchingContext, DiffConfig, HeaderMatchingContext, generate_request,
    headers::match_headers, match_body, match_status,
};
use pact_models::{
    bodies::OptionalBody,
    generators::GeneratorTestMode,
    v4::{
        http_parts::{HttpRequest, HttpResponse},
        synch_http::SynchronousHttp,
    },
};

use super::{matching, rules::BodyRules};
use crate::{
    Headers, Mismatch,
    context::Context,
    contract::Check,
    http::{Content, Request, Response},
};

pub struct HttpCheck {
    request: HttpRequest,
    expected: HttpResponse,
}

impl HttpCheck {
    pub fn new(SynchronousHttp { request, response, .. }: SynchronousHttp) -> Self {
        Self { request, expected: response }
    }
}

impl Check for HttpCheck {
    fn method(&self) -> &str {
        &self.request.method
    }

    fn is_generated(&self) -> bool {
        self.request.generators.is_not_empty()
    }

    fn request(&self, context: &Context) -> Result<Request, String> {
        if !self.is_generated() {
            return translate(&self.request, context);
        }
        let from_states = context.values.get("state").and_then(|values| values.as_object());
        let from_states = from_states.into_iter().flatten();
        let values = HashMap::from_iter(from_states.map(|(key, it)| (key.as_str(), it.clone())));
        let request = generate_request(&self.request, &GeneratorTestMode::Provider, &values);
        translate(&matching::at_once(request)?, context)
    }

    fn judge(&self, response: &Response) -> Vec<Mismatch> {
        let expected = &self.expected;
        let actual = HttpResponse {
            status: response.status,
            headers: Some(matching::headers(&response.content)),
            body: matching::body(&response.content),
            ..HttpResponse::default()
        };
        let rules = |category: &str, config| {
            let rules = expected.matching_rules.rules_for_category(category);
            CoreMatchingContext::new(config, &rules.unwrap_or_default())
        };
        let status_rules = rules("status", DiffConfig::AllowUnexpectedKeys);
        let body_rules = expected.matching_rules.rules_for_category("body");
        let body_rules = BodyRules::new(&body_rules.unwrap_or_default());
        let header_rules =
            HeaderMatchingContext::new(&rules("header", DiffConfig::NoUnexpectedKeys));
        matching::mismatches(async {
            let body = match_body(expected, &actual, &body_rules, &header_rules).await;
            let status = match_status(expected.status, actual.status, &status_rules);
            let headers = match_headers(expected.headers.clone(), actual.headers, &header_rules);
            let others = status.err().into_iter().chain(headers.into_values()).flatten();
            others.chain(body.mismatches()).collect()
        })
    }
}

fn translate(request: &HttpRequest, context: &Context) -> Result<Request, String> {
    let mut url =
        context.settings.locate(&Address { text: request.path.clone(), is_link: false })?;
    for (name, values) in request.query.iter().flatten().sorted() {
        for value in values {
            match value {
                Some(value) => drop(url.query_pairs_mut().append_pair(name, value)),
                None => drop(url.query_pairs_mut().append_key_only(name)),
            }
        }
    }
    let mut headers = Headers::new();
    for (name, lines) in request.headers.iter().flatten().sorted() {
        headers.entry(name.to_lowercase()).or_default().extend(lines.iter().cloned());
    }
    let body = match &request.body {
        OptionalBody::Null if request.content_type().is_some_and(|it| it.is_json()) => {
            "null".into()
        }
        body => body.value().unwrap_or_default(),
    };
    let content = Content { headers: context.layered(headers)?, body };
    Ok(Request { method: request.method.to_uppercase(), url, content })
}

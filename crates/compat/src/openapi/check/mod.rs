//! Holds an exchange to its operation.

mod bodies;
mod conform;
mod parameters;
mod promise;
mod reliance;
mod request;
mod response;

use contract_model::text::did_you_mean;
use itertools::Itertools;

use self::{promise::Promises, reliance::Samples};
use super::{
    Checked, Document, Problem, Rule,
    exchange::{Exchange, Expectation},
    router::Route,
};

/// Headers that HTTP itself defines, which documents seldom declare.
const STANDARD_HEADERS: &str = "accept age allow authorization cache-control connection content-disposition \
    content-encoding content-language content-length content-location content-range content-type cookie date etag \
    expect expires forwarded from host last-modified link location origin pragma range referer retry-after \
    server set-cookie strict-transport-security te trailer transfer-encoding upgrade user-agent vary via \
    www-authenticate";

/// How many unknown paths get a suggestion, which takes a look at every template.
const MAX_HINTS: usize = 50;

pub struct Checker<'d> {
    document: &'d Document,
    samples: Samples,
    promises: Promises,
    hints: usize,
}

impl<'d> Checker<'d> {
    pub fn new(document: &'d Document) -> Self {
        Self { document, samples: Samples::default(), promises: Promises::default(), hints: 0 }
    }

    pub fn check(&mut self, expectation: &Expectation) -> Checked {
        let (mut problems, mut operation) = (Vec::from_iter(expectation.doubt.clone()), None);
        for exchange in &expectation.exchanges {
            match self.document.route(exchange) {
                Ok(route) => {
                    problems.extend(request::check(&self.document.catalog, &route, exchange));
                    problems.extend(self.responses(route.operation, exchange));
                    operation = Some(route.operation.to_string());
                }
                Err(mut problem) => {
                    if problem.rule == Rule::PathUnknown && self.hints < MAX_HINTS {
                        let known = self.document.operations.iter().map(|it| it.template.as_str());
                        problem.message += &did_you_mean(&exchange.path, known);
                        self.hints += 1;
                    }
                    problems.push(problem);
                }
            }
        }
        Checked::new(&expectation.description, operation, problems)
    }
}

impl Document {
    /// Of the templates that fit, the most literal one whose placeholders take their values.
    pub(crate) fn route(&self, exchange: &Exchange) -> Result<Route<'_>, Problem> {
        let Exchange { method, path, .. } = exchange;
        let (mut routes, others): (Vec<_>, Vec<_>) =
            (self.router.routes(&self.operations, path).into_iter())
                .partition(|route| route.operation.method == *method);
        if routes.len() > 1 {
            routes.sort_by_cached_key(|route| {
                (!route.is_exact, !request::path(&self.catalog, route).is_empty())
            });
        }
        routes.into_iter().next().ok_or_else(|| match others.first() {
            Some(other) => {
                let known = others.iter().map(|route| &route.operation.method).unique().join(", ");
                let message = format!("{} has no {method}, only {known}", other.operation.template);
                Rule::MethodUnknown.at("request.method", message)
            }
            None => {
                Rule::PathUnknown.at("request.path", format!("the document has no path {path}"))
            }
        })
    }
}

fn is_standard_header(name: &str) -> bool {
    let name = name.to_lowercase();
    ["accept-", "access-control-", "if-"].iter().any(|start| name.starts_with(start))
        || STANDARD_HEADERS.split_whitespace().any(|standard| standard == name)
}

/// The problems of the first candidate that has no errors, or else of the one with the fewest.
fn best(candidates: impl IntoIterator<Item = Vec<Problem>>) -> Option<Vec<Problem>> {
    let mut failures = Vec::new();
    for problems in candidates {
        if !problems.iter().any(Problem::is_error) {
            return Some(problems);
        }
        failures.push(problems);
    }
    failures.into_iter().min_by_key(|problems| problems.iter().filter(|it| it.is_error()).count())
}

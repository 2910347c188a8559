//! Checks contracts against an OpenAPI document, without running the provider.
//!
//! `read` turns Swagger 2, OpenAPI 3.0 and 3.1 into one model of operations. Pacts and fixture sets
//! become exchanges. `check` holds each exchange to the operation that the router finds for it.

mod check;
mod endpoint;
pub(crate) mod exchange;
mod fixtures;
mod media;
pub(crate) mod operation;
mod pact;
mod read;
mod report;
mod router;
#[cfg(test)]
mod tests;

use contract_model::{fixture::PinnedFixtures, json::Limits, pact::Pact};
pub use endpoint::{Endpoint, Field, Location};
use itertools::Either;
pub use report::{Checked, Outcome, Problem, Report, Rule};

use self::{exchange::Expectation, operation::Operation, router::Router};
use crate::shape::Catalog;

/// An OpenAPI document, read once and ready for any number of contracts.
#[derive(Debug)]
pub struct Document {
    pub(crate) operations: Vec<Operation>,
    pub(crate) catalog: Catalog,
    router: Router,
    limits: Limits,
}

/// A contract of either kind.
#[derive(Clone, Copy, Debug)]
pub enum Contract<'a> {
    Pact(&'a Pact<'a>),
    Fixtures(&'a PinnedFixtures),
}

impl<'a> Contract<'a> {
    pub(crate) fn expectations(self) -> Vec<Expectation<'a>> {
        match self {
            Self::Pact(pact) => pact::expectations(pact),
            Self::Fixtures(fixtures) => fixtures::expectations(fixtures),
        }
    }
}

impl Document {
    /// Has one result for each interaction, in order, and then one for each scenario or sequence.
    pub fn check(&self, contract: Contract) -> Report {
        let mut checker = check::Checker::new(self);
        let expectations = contract.expectations().into_iter().zip(self.blurred(contract));
        let checked = expectations.map(|(mut expectation, blurred)| {
            expectation.doubt = expectation.doubt.or(blurred);
            checker.check(&expectation)
        });
        Report::new(checked.collect())
    }

    /// For each expectation, the doubt that a number raises which only rounding puts at a limit.
    fn blurred<'a>(&'a self, contract: Contract<'a>) -> impl Iterator<Item = Option<Problem>> {
        let doubt = move |text: &str| {
            let number = self.limits.blurred_in(text)?;
            let message =
                format!("{number} is too close to a limit in the document to be compared");
            Some(Rule::NeedsLiveRun.at("", message))
        };
        match contract {
            Contract::Pact(pact) => {
                Either::Left(pact.interactions.iter().map(move |it| doubt(&it.json.compact())))
            }
            // Its cases share the schemas that it pins.
            Contract::Fixtures(set) => {
                let text = serde_json::to_string(set).expect("a set has a JSON form");
                Either::Right(std::iter::repeat(doubt(&text)))
            }
        }
    }
}

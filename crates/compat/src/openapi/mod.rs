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

use contract_model::{fixture::PinnedFixtures, pact::Pact};
pub use endpoint::{Endpoint, Field, Location};
pub use report::{Checked, Outcome, Problem, Report, Rule};

use self::{exchange::Expectation, operation::Operation, router::Router};
use crate::shape::Catalog;

/// An OpenAPI document, read once and ready for any number of contracts.
#[derive(Debug)]
pub struct Document {
    pub(crate) operations: Vec<Operation>,
    pub(crate) catalog: Catalog,
    router: Router,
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
        Report::new(contract.expectations().iter().map(|each| checker.check(each)).collect())
    }
}

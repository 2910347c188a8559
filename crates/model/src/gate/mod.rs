//! The gate's verdict: a pure function of the evidence, a policy and a time.

mod assessment;
mod decision;
mod pair;
pub mod plan;
mod policy;
mod run;
mod verdict;

pub use assessment::{Assessment, State};
pub use decision::{Action, Decision, Named, Record};
pub use pair::Pair;
pub use policy::{Age, OnConflict, Policy};
pub use run::{Method, Outcome, Run};
pub use verdict::{Tally, Verdict};

//! The gate's verdict: a pure function of the evidence.

mod outcome;
mod reason;
mod verdict;

pub use outcome::Outcome;
pub use reason::Reason;
pub use verdict::{Row, Tally, Verdict};

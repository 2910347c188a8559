//! How schemas and profiles come, change and go.

mod change;
mod deprecation;
mod enablement;
mod facts;
mod plan;
mod planner;
mod renewal;
mod retirement;
mod state;
#[cfg(test)]
mod tests;

pub use change::{Change, Transition};
pub use deprecation::Deprecation;
pub use enablement::{Enablement, Evidence, FixtureEvidence, LiveVersion, Missing};
pub use facts::{Compatibility, Facts, Questions};
pub use plan::Plan;
pub use retirement::{Dependant, Need, RECENT_DAYS, Retirement, Usage};
pub use state::{Lifecycle, Status};

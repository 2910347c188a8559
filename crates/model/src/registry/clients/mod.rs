//! From what a client says about itself to its profile.

mod candidate;
mod observation;
mod resolve;
#[cfg(test)]
mod tests;
mod version;

pub use candidate::{CANDIDATE_HEADER, Candidate};
pub use observation::{Observation, Tally};
pub use resolve::{Client, PLATFORM_HEADER, Reason, Resolution, Resolver, VERSION_HEADER};
pub use version::ClientVersion;

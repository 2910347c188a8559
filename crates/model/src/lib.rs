//! Names, digests, file formats and decisions. Nothing here does I/O or reads a clock.

pub mod access;
pub mod api;
mod digest;
mod fault;
pub mod fixture;
pub mod formula;
pub mod gate;
pub mod host;
pub mod json;
mod kind;
pub mod name;
pub mod pact;
pub mod registry;
pub mod schema;
pub mod text;
pub mod yaml;

pub use digest::Digest;
pub use fault::Fault;
pub use kind::ContractKind;

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

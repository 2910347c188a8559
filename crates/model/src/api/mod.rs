//! What the broker's own API and the CLI say to each other.

pub mod access;
pub mod deliveries;
pub mod gate;
mod notice;
pub mod openapi;
pub mod publish;
pub mod upkeep;

pub use notice::{Level, Notice};

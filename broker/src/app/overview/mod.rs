//! What the dashboard reads. Each use case costs as much as its answer is long, however long the
//! history. Only the `survey` looks at every application.

pub mod application;
pub mod contract;
pub mod deliveries;
pub mod directory;
pub mod environments;
pub mod matrix;
pub mod network;
pub mod questions;
pub mod registry;
pub mod standings;
pub mod survey;
mod versions;

pub use versions::Placed;

//! What only the dashboard asks.

mod applications;
mod history;

pub use history::Whose;

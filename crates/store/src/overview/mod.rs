//! What only the dashboard asks.

mod history;

pub use history::Past;

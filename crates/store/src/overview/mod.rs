//! What only the dashboard asks.

mod edition;
mod history;

pub use edition::Edition;
pub use history::Past;

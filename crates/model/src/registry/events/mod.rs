//! Events held against a profile: those about to be sent, and those from a stored conversation.

mod catalog;
mod downgrade;
mod emission;
mod event;
mod fallback;
mod history;
mod pointer;
#[cfg(test)]
mod tests;

pub use catalog::{Catalog, Validate};
pub use downgrade::{Downgrade, Example, Step};
pub use emission::{EmissionReport, Finding, Problem};
pub use event::Event;
pub use fallback::FallbackText;
pub use history::{Action, FilteredHistory, HistoryChange};
pub use pointer::Pointer;

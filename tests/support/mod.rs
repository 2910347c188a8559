//! What the tests share.

mod broker;
pub mod manual;
mod project;
mod properties;
mod story;

pub use broker::{Reply, TestBroker, segment};
pub use project::{Project, Run};
pub use properties::seeded;
pub use story::pact;

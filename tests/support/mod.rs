//! What the tests share.

mod broker;
pub mod manual;
mod project;
mod story;

pub use broker::{Reply, TestBroker, segment};
pub use project::{Project, Run};
pub use story::pact;

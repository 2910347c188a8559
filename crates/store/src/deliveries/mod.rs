//! The tables of webhooks, commit statuses and background jobs.

mod periodic;
mod queue;
mod repositories;
pub(crate) mod schema;
mod secrets;
mod statuses;
mod verdicts;
mod webhooks;

pub use queue::{Cause, Delivery, DeliveryFilter, Progress};
pub use repositories::Repository;
pub use secrets::Secret;
pub use statuses::CommitStatus;
pub use webhooks::{Webhook, WebhookSettings};

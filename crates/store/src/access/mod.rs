//! Tokens, sessions and the audit log.

mod audit;
mod credentials;

pub use audit::Errand;

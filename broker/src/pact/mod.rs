//! The Pact Broker's protocol: a table of routes, handlers that each call one use case, and views
//! that give the answers the shapes that Pact clients read.

pub mod handlers;
mod metadata;
mod provider_contracts;
mod routes;
mod views;
mod webhooks;

pub use routes::routes;

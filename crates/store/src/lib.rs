//! Storage, on SQLite or PostgreSQL. [`Store`] runs work in transactions, and hands it a [`Db`],
//! whose methods are the queries. Each query is written once, for both databases.

pub mod access;
mod connection;
pub mod decisions;
pub mod deliveries;
mod error;
mod features;
mod migrations;
pub mod openapi;
pub mod overview;
pub mod registry;
mod revision;
mod schema;
mod statement;
mod store;
mod tables;
pub mod transfer;
pub mod upkeep;
mod values;
mod writer;

pub use connection::Db;
pub use error::{Error, Result};
pub use features::Features;
pub use store::Store;
pub use tables::*;
pub use values::{Id, PlacementKind, RefKind, Time, Window};

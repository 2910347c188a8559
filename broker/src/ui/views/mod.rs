//! Documents and figures, arranged for templates. Nothing here reads the database.

pub mod cases;
pub mod changes;
pub mod fields;
pub mod graph;
mod json;
pub mod report;
pub mod timeline;

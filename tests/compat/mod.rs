//! `schema diff`, and verification against OpenAPI documents.

mod diff;

//! The tables of the openapi.

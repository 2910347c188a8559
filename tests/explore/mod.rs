//! `explore`, `mock`, `record` and chaos.

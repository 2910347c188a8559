//! The sample provider: a shopping assistant.

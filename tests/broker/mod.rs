//! The Pact protocol, and publishing.

//! Users' files: finding them, and reading contracts and the registry from them.

pub mod contracts;
pub mod files;
pub mod registry;

//! JSON Schema validation, containment with witnesses, and static checks against OpenAPI.
//! Nothing here does I/O or reads a clock.

mod bundle;
mod fixtures;
mod path;
mod validator;

#[allow(unused_imports)]
pub use fixtures::*;
pub use validator::{Validator, Violation};

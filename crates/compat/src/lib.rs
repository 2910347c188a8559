//! JSON Schema validation, containment with witnesses, and static checks against OpenAPI.
//! Nothing here does I/O or reads a clock.

mod bundle;
mod diff;
mod fixtures;
mod generate;
pub mod openapi;
mod path;
mod shape;
pub mod usage;
mod validator;

pub use diff::{Diff, DiffOptions, Direction, Finding, Rule, Verdict, diff, diff_across};
#[allow(unused_imports)]
pub use fixtures::*;
pub use generate::{Generator, Style};
pub use validator::{Validator, Violation};

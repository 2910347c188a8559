//! JSON Schema validation, containment with witnesses, and static checks against OpenAPI.
//! Nothing here does I/O or reads a clock.

mod bundle;
mod diff;
mod fixtures;
mod generate;
pub mod openapi;
mod path;
mod registry;
mod shape;
mod slips;
pub mod usage;
mod validator;

pub use diff::{Diff, DiffOptions, Direction, Finding, Rule, Verdict, diff, diff_across};
pub use fixtures::check_fixtures;
pub use generate::{Generator, Style, infer};
pub use slips::misspelt_in_interaction;
pub use validator::{Validator, Violation};

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    fn is_explained_in(page: &str, rule: impl std::fmt::Display) {
        let file = format!("{}/../../docs/{page}", env!("CARGO_MANIFEST_DIR"));
        assert!(
            std::fs::read_to_string(file).unwrap().contains(&format!("| `{rule}` |")),
            "{rule}"
        );
    }

    #[test]
    fn the_manual_explains_every_rule() {
        crate::Rule::iter().for_each(|rule| is_explained_in("schema-diff.md", rule));
        crate::openapi::Rule::iter().for_each(|rule| is_explained_in("openapi.md", rule));
    }
}

//! Checks of fixtures against their schemas.

use std::collections::HashMap;

use contract_model::{Fault, fixture::PinnedFixtures};

use crate::Validator;

/// The schemas that do not compile, and the examples that do not satisfy their own schema.
pub fn check_fixtures(fixtures: &PinnedFixtures) -> Vec<Fault> {
    let mut compiled = HashMap::new();
    let mut faults = Vec::new();
    for (place, response) in fixtures.set.responses() {
        let Some(schema) = &response.schema else { continue };
        let within = |key: &str, path: &str| format!("{place}.{key}{}", &path[1..]);
        let validator = (compiled.entry(schema.as_json()))
            .or_insert_with_key(|schema| Validator::new(schema, &fixtures.schemas));
        match validator {
            Ok(validator) => {
                let examples = response.example.iter();
                faults.extend(examples.flat_map(|example| validator.violations(example)).map(
                    |it| {
                        let cause = format!("does not satisfy its schema: {}", it.message);
                        Fault::new(within("example", &it.path), cause)
                    },
                ));
            }
            Err(fault) if fault.file.is_none() && fault.place.starts_with('$') => {
                faults.push(Fault::new(within("schema", &fault.place), &fault.cause));
            }
            Err(fault) => faults.push(Fault::new(format!("{place}.schema"), fault)),
        }
    }
    faults
}

#[cfg(test)]
mod tests {
    use contract_model::fixture::FixtureSet;

    use super::*;

    #[test]
    fn broken_schemas_and_wrong_examples_are_found_at_their_place() {
        let text = "
consumer: web
provider: carts
interactions:
  - description: a wrong example
    request: {path: /}
    response: {status: 200, schema: {items: {format: date}}, example: [today]}
  - description: a broken schema
    request: {path: /}
    response: {status: 200, schema: {type: text}}
";
        let pinned = FixtureSet::parse(text).unwrap().pin(&Default::default()).unwrap();
        let places = Vec::from_iter(check_fixtures(&pinned).into_iter().map(|fault| fault.place));
        assert_eq!(
            places,
            ["interactions[0].response.example[0]", "interactions[1].response.schema.type"]
        );
    }
}

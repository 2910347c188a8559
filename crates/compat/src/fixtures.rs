//! Checks of fixtures against their schemas.

use std::collections::HashMap;

use contract_model::{
    Fault,
    fixture::{PinnedFixtures, Response},
};

use crate::{Validator, slips};

/// The schemas that do not compile or have a part that would check nothing, and the examples that
/// do not satisfy their own schema.
pub fn check_fixtures(fixtures: &PinnedFixtures) -> Vec<Fault> {
    let mut compiled = HashMap::new();
    let mut faults = Vec::new();
    for (place, schema) in fixtures.set.schemas() {
        let validator = (compiled.entry(schema.as_json()))
            .or_insert_with_key(|schema| Validator::new(schema, &fixtures.schemas));
        match validator {
            Ok(_) => faults.extend(slips::in_schema(&schema.as_json(), &place)),
            Err(fault) if fault.file.is_none() && fault.place.starts_with('$') => {
                faults.push(Fault::new(format!("{place}{}", &fault.place[1..]), &fault.cause));
            }
            Err(fault) => faults.push(Fault::new(place, fault)),
        }
    }
    for (place, Response { schema, example, .. }) in fixtures.set.responses() {
        if let (Some(schema), Some(example)) = (schema, example)
            && let Some(Ok(validator)) = compiled.get(&schema.as_json())
        {
            faults.extend(validator.violations(example).into_iter().map(|it| {
                let cause = format!("does not satisfy its schema: {}", it.message);
                Fault::new(format!("{place}.example{}", &it.path[1..]), cause)
            }));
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
  - description: a misspelt keyword, beside annotations
    request: {path: /}
    response: {status: 200, schema: {id: a, x-note: b, example: c, items: {min_length: 1}}}
";
        let pinned = FixtureSet::parse(text).unwrap().pin_from(&Default::default()).unwrap();
        let places = Vec::from_iter(check_fixtures(&pinned).into_iter().map(|fault| fault.place));
        assert_eq!(
            places,
            [
                "interactions[1].response.schema.type",
                "interactions[2].response.schema.items.min_length",
                "interactions[0].response.example[0]"
            ]
        );
    }
}

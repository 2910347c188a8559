//! The other way round: from values to a schema.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::shape::Kind;

/// A schema that accepts all the samples. It holds their types and members, and none of their values.
pub fn infer(samples: &[&Value]) -> Value {
    let types = BTreeSet::from_iter(samples.iter().map(|sample| Kind::of(sample).name()));
    let mut schema = match Vec::from_iter(types)[..] {
        // What was only ever null may be anything once it is set.
        [] | ["null"] => return json!({}),
        [one] => json!({"type": one}),
        ref several => json!({"type": several}),
    };
    let items = samples.iter().filter_map(|sample| sample.as_array()).flatten().collect_vec();
    if !items.is_empty() {
        schema["items"] = infer(&items);
    }
    let objects = samples.iter().filter_map(|sample| sample.as_object()).collect_vec();
    let members = objects.iter().copied().flatten().into_group_map();
    let (mut properties, mut required) = (Map::new(), BTreeSet::new());
    for (name, values) in members.into_iter().filter(|(name, _)| !is_data(name)) {
        required.extend((values.len() == objects.len()).then_some(name));
        properties.insert(name.clone(), infer(&values));
    }
    if !properties.is_empty() {
        (schema["required"], schema["properties"]) = (json!(required), properties.into());
    }
    schema
}

/// Whether a key is an id or a date, as those of a map are.
fn is_data(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_digit()) || key.matches(char::is_numeric).count() > 3
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Generator, Style, Validator};

    #[test]
    fn a_schema_accepts_its_samples_and_requires_what_they_share() {
        let registry = Default::default();
        let any = json!({"properties": {"a": {"$ref": "#"}, "b": {"items": {"$ref": "#"}}}});
        let any = Generator::new(&any, &registry).unwrap();
        for seed in 0..40 {
            let samples = [0, 100, 200].map(|more| any.value(Style::Varied, seed + more).unwrap());
            let validator = Validator::new(&infer(&samples.each_ref()), &registry).unwrap();
            assert!(samples.iter().all(|sample| validator.is_valid(sample)), "{samples:?}");
        }
        let schema = infer(&[&json!({"a": 1, "b": null, "17": 0}), &json!({"a": "x", "17": 0})]);
        let properties = json!({"a": {"type": ["number", "string"]}, "b": {}});
        assert_eq!(schema, json!({"type": "object", "required": ["a"], "properties": properties}));
    }
}

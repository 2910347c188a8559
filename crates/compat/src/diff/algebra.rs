//! The only user of `jsonschema::canonical`, which is experimental.

use std::collections::HashMap;

use jsonschema::{
    Draft,
    canonical::{self, Containment, Satisfiability},
};
use serde_json::{Value, json};

use crate::{
    bundle::keywords::subschemas,
    shape::{Catalog, Shape},
    validator::pattern_options,
};

/// The library's work can grow with the size of a schema once its references are written out, and
/// double at each level of negation. This weight counts both.
const MAX_WEIGHT: usize = 20_000;
const MAX_TOTAL_WEIGHT: usize = 200_000;
/// The least that a call with whole schemas counts for.
const CALL_WEIGHT: usize = 2_000;
const MAX_DEPTH: usize = 64;
const MAX_CALLS: usize = 20_000;

/// The values that one schema accepts and another rejects.
#[derive(Clone, Debug, PartialEq)]
pub enum Remainder {
    Nothing,
    /// The values of this schema, of which there may yet be none.
    Schema(Value),
    Unknown,
}

#[derive(Default)]
pub struct Algebra {
    /// Many properties change in the same way.
    known: HashMap<(Value, Value), Remainder>,
    weight: usize,
}

impl Algebra {
    /// For schemas with parts and references.
    pub fn subtract_whole(
        &mut self,
        all: &Shape,
        (taken, catalog): (&Value, &Catalog),
    ) -> Remainder {
        if self.weight > MAX_TOTAL_WEIGHT {
            return Remainder::Unknown;
        }
        let mut weight = 0;
        let parts = all.parts.iter().map(|part| (*part, all.catalog)).chain([(taken, catalog)]);
        let is_light = { parts }
            .all(|(schema, catalog)| weigh(schema, catalog, 1, &mut Vec::new(), &mut weight));
        self.weight += weight.clamp(CALL_WEIGHT, MAX_WEIGHT);
        if !is_light {
            return Remainder::Unknown;
        }
        let parts = all.parts.iter().map(|part| (*part).clone()).chain([true.into()]);
        let (all, _) = all.catalog.extract(&json!({"allOf": Value::from_iter(parts)}));
        self.subtract(all, catalog.extract(taken).0)
    }

    pub fn subtract(&mut self, all: Value, taken: Value) -> Remainder {
        if self.known.len() > MAX_CALLS {
            return Remainder::Unknown;
        }
        self.known
            .entry((all, taken))
            .or_insert_with_key(|(all, taken)| remainder(all, taken))
            .clone()
    }
}

fn remainder(all: &Value, taken: &Value) -> Remainder {
    let read = |schema| {
        let options = canonical::options().offline().with_draft(Draft::Draft202012);
        options
            .should_validate_formats(true)
            .with_pattern_options(pattern_options())
            .canonicalize(schema)
    };
    let (Ok(all), Ok(taken)) = (read(all), read(taken)) else { return Remainder::Unknown };
    if matches!(taken.covers(&all), Ok(Containment::Yes)) {
        return Remainder::Nothing;
    }
    match all.subtract(&taken) {
        Ok(rest) if rest.satisfiability() == Satisfiability::No => Remainder::Nothing,
        Ok(rest) => Remainder::Schema(rest.to_json_schema()),
        Err(_) => Remainder::Unknown,
    }
}

/// Adds a schema's weight to the total, and says whether that is still within the limits.
fn weigh(
    schema: &Value,
    catalog: &Catalog,
    factor: usize,
    holders: &mut Vec<*const Value>,
    total: &mut usize,
) -> bool {
    *total += factor;
    if *total > MAX_WEIGHT || holders.len() > MAX_DEPTH {
        return false;
    }
    if holders.contains(&std::ptr::from_ref(schema)) {
        return true;
    }
    let negates = ["oneOf", "not", "if"].iter().any(|keyword| schema.get(keyword).is_some());
    let factor = if negates { 2 * factor } else { factor };
    holders.push(schema);
    let mut inner = subschemas(schema).into_iter().chain(catalog.target(schema));
    let is_light = inner.all(|inner| weigh(inner, catalog, factor, holders, total));
    holders.pop();
    is_light
}

//! The only user of `jsonschema::canonical`, which is experimental.

use jsonschema::{
    Draft,
    canonical::{self, Containment, Satisfiability},
};
use serde_json::Value;

use crate::{shape::members, validator::pattern_options};

/// The library bounds the work of one call, but not the size or the number of its inputs.
const MAX_SIZE: usize = 5_000;
/// It recurses along chains of references.
const MAX_DEFINITIONS: usize = 200;
const MAX_WHOLE_CALLS: usize = 100;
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
    calls: usize,
    whole_calls: usize,
}

impl Algebra {
    pub fn is_spent(&self) -> bool {
        self.whole_calls >= MAX_WHOLE_CALLS
    }

    /// For schemas with parts and references, each given with its size.
    pub fn subtract_whole(&mut self, all: (Value, usize), taken: (Value, usize)) -> Remainder {
        let is_large = |(schema, size): &(Value, usize)| {
            *size > MAX_SIZE || members(&schema["$defs"]).count() > MAX_DEFINITIONS
        };
        self.whole_calls += 1;
        if is_large(&all) || is_large(&taken) {
            return Remainder::Unknown;
        }
        self.subtract(&all.0, &taken.0)
    }

    pub fn subtract(&mut self, all: &Value, taken: &Value) -> Remainder {
        self.calls += 1;
        if self.calls > MAX_CALLS {
            return Remainder::Unknown;
        }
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
}

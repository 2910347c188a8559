//! Makes up values that a schema accepts. The same seed gives the same value.

mod containers;
mod infer;
mod numbers;
mod pattern;
mod strings;

use std::sync::Arc;

use contract_model::{Fault, schema::Schemas};
use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::Value;

pub use self::infer::infer;
use crate::{
    Validator,
    bundle::bundle,
    shape::{Catalog, Kind, Shape, assertions, constrains, items, members, only},
    validator::refusal,
};

/// How many values, at any depth, may be tried for one document.
const MAX_STEPS: usize = 50_000;
const MAX_DEPTH: usize = 100;
/// How deep optional members and items are filled in.
const MAX_FILLED_DEPTH: usize = 6;
/// Keywords that a value is not built to meet, and so is checked against afterwards.
const CHECKED: [&str; 9] = [
    "not",
    "oneOf",
    "if",
    "then",
    "else",
    "contains",
    "minContains",
    "maxContains",
    "dependentSchemas",
];

/// What sort of value to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Only what is required, with plain values.
    Smallest,
    /// Every declared property and an item in each array, with the schema's examples and defaults.
    Example,
    /// Any choice of optional parts, with values at and between the bounds.
    Varied,
}

#[derive(Debug)]
pub struct Generator {
    root: Value,
    catalog: Catalog,
    validator: Validator,
}

impl Generator {
    pub fn new(schema: &Value, registry: &Schemas) -> Result<Self, Fault> {
        let bundle = bundle(schema, registry)?;
        let validator = Validator::of_bundle(&bundle, true).map_err(|e| refusal(schema, &e))?;
        let (root, catalog) = Catalog::split(bundle);
        Ok(Self { root, catalog, validator })
    }

    pub fn accepts(&self, value: &Value) -> bool {
        self.validator.is_valid(value)
    }

    /// A value that the schema accepts; none if it has none, or none was found within the limits.
    pub fn value(&self, style: Style, seed: u64) -> Option<Value> {
        let (shape, mut draw) = (Shape::new(&self.catalog, [&self.root]), Draw::new(seed));
        [style, style, Style::Smallest]
            .into_iter()
            .chain([Style::Varied; 16])
            .filter_map(|style| draw.value(&shape, style, 0))
            .find(|value| self.validator.is_valid(value))
    }
}

/// A run of random choices, with a limit on its work. Its values are likely to be valid, not sure.
pub(crate) struct Draw {
    random: StdRng,
    steps: usize,
}

impl Draw {
    pub fn new(seed: u64) -> Self {
        Self { random: StdRng::seed_from_u64(seed), steps: 0 }
    }

    pub fn steps(&self) -> usize {
        self.steps
    }

    pub fn value(&mut self, shape: &Shape, style: Style, depth: usize) -> Option<Value> {
        let branches = shape.unions.first().map_or(0, |union| union.branches.len());
        // Attempts multiply from level to level, so the deep ones get few.
        let attempts = if depth < MAX_FILLED_DEPTH { 6 } else { 1 } + branches.min(32);
        for attempt in 0..attempts {
            self.steps += 1 + shape.parts.len() / 8 + shape.values().map_or(0, <[_]>::len) / 64;
            if self.steps > MAX_STEPS || depth > MAX_DEPTH {
                return None;
            }
            let style = if attempt <= branches { style } else { Style::Varied };
            let turn = (style != Style::Varied && attempt < branches).then_some(attempt);
            let settled = self.settle(shape, turn);
            if settled.kinds().is_empty() && shape.unions.is_empty() && attempt > 0 {
                return None;
            }
            if let Some(value) = self.attempt(&settled, style, depth) {
                return Some(value);
            }
        }
        None
    }

    /// Chooses a branch of every union, the first by its turn, and a side of every condition.
    fn settle<'a>(&mut self, shape: &Shape<'a>, mut turn: Option<usize>) -> Shape<'a> {
        let (mut shape, mut settled) = (shape.clone(), 0);
        loop {
            if let Some(union) = shape.unions.first() {
                let count = union.branches.len();
                let first =
                    turn.take().unwrap_or_else(|| self.random.random_range(0..count.max(1)));
                let mut choices = (0..count).map(|step| shape.choose((first + step) % count));
                match choices.find(|chosen| !chosen.kinds().is_empty()) {
                    Some(chosen) => shape = chosen,
                    None => return shape.and(&Value::Bool(false)),
                }
            } else if let Some(&part) = shape.parts.get(settled) {
                settled += 1;
                if part.get("if").is_some() {
                    let side: &[_] = if self.random.random() { &["if", "then"] } else { &["else"] };
                    let taken = side.iter().filter_map(|keyword| part.get(keyword));
                    let conditioned = taken.fold(shape.clone(), Shape::and);
                    shape = if conditioned.kinds().is_empty() { shape } else { conditioned };
                }
                for (_, dependent) in members(&part["dependentSchemas"]) {
                    shape = if self.random.random() { shape.and(dependent) } else { shape };
                }
            } else {
                return shape;
            }
        }
    }

    fn attempt(&mut self, shape: &Shape, style: Style, depth: usize) -> Option<Value> {
        if let Some(values) = shape.values() {
            return self.pick(shape, style, values);
        }
        if style == Style::Example {
            let hints = shape.keyword("examples").flat_map(items).chain(shape.keyword("default"));
            let hints = hints.filter(|hint| !hint.is_object() && !hint.is_array());
            if let Some(hint) = self.pick(shape, style, &Vec::from_iter(hints.cloned())) {
                return Some(hint);
            }
        }
        let candidates = match self.kind(shape, style)? {
            Kind::Null => vec![Value::Null],
            Kind::Boolean => vec![true.into(), false.into()],
            Kind::Number => self.numbers(shape, style),
            Kind::String => self.strings(shape, style),
            Kind::Array => vec![self.array(shape, style, depth)?],
            Kind::Object => vec![self.object(shape, style, depth)?],
        };
        self.pick(shape, style, &candidates)
    }

    fn kind(&mut self, shape: &Shape, style: Style) -> Option<Kind> {
        let kinds = shape.kinds();
        let is_suggested = |kind: &Kind| shape.parts.iter().any(|part| kind.is_suggested_by(part));
        if style == Style::Varied && self.random.random() {
            return kinds.choose(&mut self.random).copied();
        }
        kinds.iter().copied().find(is_suggested).or(kinds.first().copied())
    }

    fn pick(&mut self, shape: &Shape, style: Style, candidates: &[Value]) -> Option<Value> {
        let count = candidates.len();
        let first =
            if style == Style::Varied { self.random.random_range(0..count.max(1)) } else { 0 };
        let mut candidates = candidates.iter().cycle().skip(first).take(count.min(256));
        let checks = checks(shape)?;
        // Checking a value against alternatives can cost far more than making it.
        self.steps +=
            shape.keyword("oneOf").map(|all| items(all).count().max(16) / 2).sum::<usize>();
        candidates.find(|candidate| checks.iter().all(|check| check.is_valid(candidate))).cloned()
    }

    /// Whether to add something that the schema leaves optional.
    fn fills(&mut self, style: Style, depth: usize) -> bool {
        depth < MAX_FILLED_DEPTH
            && self.steps < MAX_STEPS / 10
            && match style {
                Style::Smallest => false,
                Style::Example => true,
                Style::Varied => self.random.random_ratio(1, 2 + depth as u32),
            }
    }
}

/// Validators for what building a value does not make sure of.
fn checks(shape: &Shape) -> Option<Vec<Arc<Validator>>> {
    let has_time = !shape.catalog.is_overworked();
    let whole = shape.parts.iter().filter(|_| has_time).map(|part| only(part, &CHECKED));
    let demands = shape.parts.iter().map(|part| assertions(part)).chain(whole);
    demands.filter(constrains).map(|demand| shape.catalog.validator(&demand)).collect()
}

#[cfg(test)]
mod tests;

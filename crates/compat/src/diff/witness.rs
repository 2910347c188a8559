//! Finds a document that the writer's schema accepts and the reader's rejects.

use std::cell::OnceCell;

use contract_model::{json::MAX_DEPTH, schema::Schemas};
use serde_json::{Value, json};

use super::{
    Finding, Side,
    algebra::Remainder,
    assumption,
    gap::{Gap, Step},
};
use crate::{
    Validator,
    bundle::bundle,
    generate::{Draw, Style},
    shape::{Catalog, Shape},
};

/// How many values, at any depth, may be tried in all for the gaps, and as many again after them.
const MAX_STEPS: usize = 200_000;
const ATTEMPTS_PER_GAP: u64 = 24;
const ATTEMPTS_ANYWHERE: u64 = 300;
const MAX_SHRINKING_TRIALS: usize = 2_000;

pub struct Search<'a> {
    writer: &'a Side,
    reader: &'a Side,
    strict: bool,
    steps: usize,
    reader_without_formats: OnceCell<Option<Validator>>,
}

impl<'a> Search<'a> {
    pub fn new(writer: &'a Side, reader: &'a Side, strict: bool) -> Self {
        Self { writer, reader, strict, steps: 0, reader_without_formats: OnceCell::new() }
    }

    /// A witness that goes wrong at the gap.
    pub fn through(&mut self, gap: &Gap) -> Option<Value> {
        if gap.way.len() >= MAX_DEPTH {
            return None;
        }
        let (remainder, reader) = (read(&gap.remainder), self.reader);
        self.search(ATTEMPTS_PER_GAP, gap.keyword == "format", |draw, style, attempt| {
            let value = gap.attempt(remainder.as_ref(), &reader.catalog, draw, attempt)?;
            gap.way.iter().try_fold(value, |value, (outer, step)| {
                let holder = holding(value, step, outer, style, draw)?;
                let style = if attempt < ATTEMPTS_PER_GAP / 2 { Style::Smallest } else { style };
                draw.value(&(**outer).clone().and(&holder), style, 0)
            })
        })
    }

    /// A witness from the remainder of the whole schemas, or from all that the writer allows.
    pub fn anywhere(&mut self, remainder: &Remainder) -> Option<Value> {
        let (remainder, writer) = (read(remainder), self.writer);
        self.steps = 0;
        self.search(ATTEMPTS_ANYWHERE, false, |draw, style, attempt| match &remainder {
            Some((root, catalog)) if attempt % 3 != 2 => {
                draw.value(&Shape::new(catalog, [root]), style, 0)
            }
            _ => draw.value(&writer.shape(), style, 0),
        })
        .map(|witness| self.shrink(witness))
    }

    /// The first witness among the attempts, or a later one if that relies on no format.
    fn search(
        &mut self,
        attempts: u64,
        is_about_format: bool,
        make: impl Fn(&mut Draw, Style, u64) -> Option<Value>,
    ) -> Option<Value> {
        let mut second_best = None;
        for attempt in 0..attempts {
            if self.steps > MAX_STEPS {
                break;
            }
            let mut draw = Draw::new(attempt);
            let made = make(&mut draw, style_of(attempt), attempt);
            self.steps += draw.steps();
            let Some(mut document) = made else { continue };
            if !self.strict {
                assumption::apply(&mut document, self.writer, self.reader);
            }
            if self.is_witness(&document) {
                if is_about_format || !self.needs_format(&document) {
                    return Some(document);
                }
                second_best.get_or_insert(document);
            }
        }
        second_best
    }

    fn is_witness(&self, document: &Value) -> bool {
        self.writer.validator.is_valid(document) && !self.reader.validator.is_valid(document)
    }

    pub fn relies_on_format(&self, finding: &Finding) -> bool {
        finding.witness.as_ref().is_some_and(|witness| self.needs_format(witness))
    }

    fn needs_format(&self, witness: &Value) -> bool {
        let Side { root, catalog, .. } = self.reader;
        let compile = || Validator::of_bundle(&catalog.extract(root).0, false).ok();
        let lenient = self.reader_without_formats.get_or_init(compile);
        lenient.as_ref().is_some_and(|reader| reader.is_valid(witness))
    }

    /// Drops each member and item that the witness can do without.
    fn shrink(&self, mut witness: Value) -> Value {
        let needed_format = self.needs_format(&witness);
        let (mut unvisited, mut trials) = (vec![String::new()], 0..MAX_SHRINKING_TRIALS);
        while let Some(pointer) = unvisited.pop() {
            let keys = |value: &Value| match value {
                Value::Object(members) => Vec::from_iter(members.keys().cloned()),
                Value::Array(items) => (0..items.len()).rev().map(|i| i.to_string()).collect(),
                _ => Vec::new(),
            };
            for (key, _) in
                witness.pointer(&pointer).map(keys).into_iter().flatten().zip(&mut trials)
            {
                let mut smaller = witness.clone();
                match (smaller.pointer_mut(&pointer), key.parse()) {
                    (Some(Value::Object(members)), _) => drop(members.remove(&key)),
                    (Some(Value::Array(items)), Ok(index)) => drop(items.remove(index)),
                    _ => {}
                }
                if self.is_witness(&smaller) && (needed_format || !self.needs_format(&smaller)) {
                    witness = smaller;
                }
            }
            let kept = witness.pointer(&pointer).map(keys).into_iter().flatten();
            unvisited.extend(
                kept.map(|key| format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))),
            );
        }
        witness
    }
}

impl Gap<'_> {
    /// A value for the gap's own place that the writer allows and the reader rejects.
    pub fn example(&self, reader: &Catalog) -> Option<Value> {
        let (remainder, mut draw) = (read(&self.remainder), Draw::new(0));
        (0..ATTEMPTS_PER_GAP)
            .find_map(|attempt| self.attempt(remainder.as_ref(), reader, &mut draw, attempt))
    }

    fn attempt(
        &self,
        remainder: Option<&(Value, Catalog)>,
        reader: &Catalog,
        draw: &mut Draw,
        attempt: u64,
    ) -> Option<Value> {
        let writer = (*self.writer).clone();
        // A remainder can be harder to draw from than the writer, so they take turns.
        let shape = match remainder.filter(|_| attempt % 4 != 2) {
            Some((root, catalog)) if catalog.has_definitions() => Shape::new(catalog, [root]),
            Some((root, _)) => writer.and(root),
            None => writer,
        };
        let demand = reader.validator(&self.demand)?;
        draw.value(&shape, style_of(attempt), 0).filter(|value| !demand.is_valid(value))
    }
}

fn style_of(attempt: u64) -> Style {
    match attempt {
        0 | 1 => Style::Smallest,
        2 => Style::Example,
        _ => Style::Varied,
    }
}

fn read(remainder: &Remainder) -> Option<(Value, Catalog)> {
    let Remainder::Schema(schema) = remainder else { return None };
    bundle(schema, &Schemas::new()).ok().map(Catalog::split)
}

/// The schema of the objects or arrays that have the value at the step.
fn holding(
    value: Value,
    step: &Step,
    outer: &Shape,
    style: Style,
    draw: &mut Draw,
) -> Option<Value> {
    let name = match step {
        Step::Item(index) => {
            let mut tuple = vec![Value::Bool(true); *index];
            tuple.push(json!({"const": value}));
            return Some(json!({"type": "array", "minItems": index + 1, "prefixItems": tuple}));
        }
        Step::Name => return Some(json!({"type": "object", "required": [value.as_str()?]})),
        Step::Member(name) => name.clone(),
        Step::Undeclared(Some(pattern)) => draw.matching(pattern, 2)?,
        Step::Undeclared(None) => draw.undeclared_name(outer, style)?,
    };
    Some(json!({"type": "object", "required": [name], "properties": {&name: {"const": value}}}))
}

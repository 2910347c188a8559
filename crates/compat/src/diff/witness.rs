//! Finds a document that the writer's schema accepts and the reader's rejects.

use std::cell::OnceCell;

use contract_model::schema::Schemas;
use serde_json::{Value, json};

use super::{
    Finding, Side,
    algebra::Remainder,
    assumption,
    compare::{Gap, Step},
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
        let remainder = read(&gap.remainder);
        let demand = self.reader.catalog.validator(&gap.demand)?;
        self.search(ATTEMPTS_PER_GAP, |draw, style, attempt| {
            let shape = match &remainder {
                Some((root, catalog)) if attempt % 4 == 3 || catalog.has_definitions() => {
                    if attempt % 4 == 2 {
                        (*gap.writer).clone()
                    } else {
                        Shape::new(catalog, [root])
                    }
                }
                Some((root, _)) => (*gap.writer).clone().and(root),
                None => (*gap.writer).clone(),
            };
            let value = draw.value(&shape, style, 0).filter(|value| !demand.is_valid(value))?;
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
        self.search(ATTEMPTS_ANYWHERE, |draw, style, attempt| match &remainder {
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
        make: impl Fn(&mut Draw, Style, u64) -> Option<Value>,
    ) -> Option<Value> {
        let mut second_best = None;
        for attempt in 0..attempts {
            if self.steps > MAX_STEPS {
                break;
            }
            let style = [Style::Smallest, Style::Smallest, Style::Example].get(attempt as usize);
            let mut draw = Draw::new(attempt);
            let made = make(&mut draw, *style.unwrap_or(&Style::Varied), attempt);
            self.steps += draw.steps();
            let Some(mut document) = made else { continue };
            if !self.strict {
                assumption::apply(&mut document, self.writer, self.reader);
            }
            if self.is_witness(&document) {
                if !self.needs_format(&document) {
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
        Step::Member(name) => name.clone(),
        Step::Undeclared(Some(pattern)) => draw.matching(pattern, 2)?,
        Step::Undeclared(None) => draw.undeclared_name(outer, style)?,
    };
    Some(json!({"type": "object", "required": [name], "properties": {&name: {"const": value}}}))
}

//! Proves that a reader's schema accepts every value of a writer's shape.
//!
//! The walk is breadth first, so that definitions which all refer to one another take no more stack
//! than flat ones, and each gap is reached by a short way.

use std::{
    collections::{HashMap, VecDeque},
    iter, mem, ptr,
    rc::Rc,
};

use indexmap::IndexMap;
use serde_json::Value;

use super::{
    algebra::Algebra,
    assumption::Declared,
    gap::{Gap, Gaps, Step},
    glance::Glance,
    same::Sameness,
};
use crate::shape::{Catalog, Shape};

const MAX_STEPS: usize = 1_000_000;
/// How deep references and alternatives may nest on one value.
const MAX_NESTING: usize = 160;
/// How many levels of members and items decide between alternatives. Deeper ones must then fit.
const LOOKAHEAD: usize = 5;
/// How many of a writer's schemas are tried for being the very same as the reader's.
const MAX_TWINS: usize = 32;

/// The writer's sure and unsure schemas and its open unions, and the reader's schema.
type Key = ([Vec<*const Value>; 2], usize, *const Value);

/// An object or an array of the writer's, and what it declares.
pub type Holder<'h, 'a> = (&'h Rc<Shape<'a>>, &'h Declared<'a>);

/// A member or an item that was stepped into.
struct Visit<'a> {
    from: Option<usize>,
    outer: Rc<Shape<'a>>,
    step: Step,
}

pub struct Comparison<'a> {
    /// The reader's definitions.
    pub catalog: &'a Catalog,
    pub strict: bool,
    /// The walk stops at this many gaps.
    pub max_gaps: usize,
    pub algebra: Algebra,
    pub same: Sameness,
    /// The branches of the reader's unions.
    pub glances: HashMap<*const Value, Vec<Glance<'a>>>,
    pub steps: usize,
    visits: Vec<Visit<'a>>,
    current: Option<usize>,
    /// What must still be proved for the proofs so far to stand.
    owed: VecDeque<(usize, Shape<'a>, &'a Value)>,
    /// Whether a failure would only rule out one alternative.
    is_trial: bool,
    /// Whether the two sides have changed places, for a part of another proof.
    is_converse: bool,
    /// How many members and items deep the trial is.
    depth: usize,
    nesting: usize,
    /// Pairs that are proved, or, with their depth, are being proved.
    trusted: IndexMap<Key, Option<usize>>,
    failed: HashMap<(Key, bool), Gaps<'a>>,
}

/// The places at which the reader may reject a value of the writer's. None is a proof.
pub fn gaps<'a>(
    writer: &Shape<'a>,
    (reader, catalog): (&'a Value, &'a Catalog),
    strict: bool,
    max_gaps: usize,
) -> Gaps<'a> {
    Comparison::new(catalog, strict, max_gaps).run(writer, reader)
}

impl<'a> Comparison<'a> {
    fn new(catalog: &'a Catalog, strict: bool, max_gaps: usize) -> Self {
        let (algebra, same, glances, visits, owed, trusted, failed) = Default::default();
        let (steps, depth, nesting, current, is_trial, is_converse) = Default::default();
        Self {
            catalog,
            strict,
            max_gaps,
            algebra,
            same,
            glances,
            steps,
            visits,
            current,
            owed,
            is_trial,
            is_converse,
            depth,
            nesting,
            trusted,
            failed,
        }
    }

    fn run(&mut self, writer: &Shape<'a>, reader: &'a Value) -> Gaps<'a> {
        let mut gaps = self.compare(writer, reader);
        while gaps.len() < self.max_gaps
            && let Some((visit, writer, reader)) = self.owed.pop_front()
        {
            self.current = Some(visit);
            for mut gap in self.compare(&writer, reader) {
                let way =
                    iter::successors(Some(&self.visits[visit]), |it| Some(&self.visits[it.from?]));
                gap.way.extend(way.map(|visit| (visit.outer.clone(), visit.step.clone())));
                gaps.push(gap);
            }
        }
        gaps.truncate(self.max_gaps);
        gaps
    }

    /// Whether one of the writer's schemas accepts all of one of the reader's shapes.
    pub fn holds_conversely(
        &mut self,
        reader: &Shape<'a>,
        writer: (&'a Value, &'a Catalog),
    ) -> bool {
        if self.is_converse {
            return false;
        }
        let (algebra, same) = (mem::take(&mut self.algebra), mem::take(&mut self.same));
        let mut converse = Self {
            algebra,
            same,
            steps: self.steps,
            is_converse: true,
            ..Self::new(writer.1, true, 1)
        };
        let holds = converse.run(reader, writer.0).is_empty();
        (self.algebra, self.same, self.steps) = (converse.algebra, converse.same, converse.steps);
        holds
    }

    pub fn is_spent(&self) -> bool {
        self.steps > MAX_STEPS
    }

    pub fn compare(&mut self, writer: &Shape<'a>, reader: &'a Value) -> Gaps<'a> {
        self.steps += 1 + writer.parts.len() / 4 + writer.unsure.len() / 256;
        let catalogs = [writer.catalog, self.catalog];
        let mut twins = writer.parts.iter().take(MAX_TWINS);
        if *reader == true || twins.any(|part| self.same.holds(catalogs, (part, reader))) {
            return Vec::new();
        }
        let parts = [&writer.parts, &writer.unsure]
            .map(|all| all.iter().map(|part| ptr::from_ref(*part)).collect());
        let key = ((parts, writer.unions.len(), ptr::from_ref(reader)), self.is_trial);
        match (self.trusted.get(&key.0), self.failed.get(&key)) {
            // Induction on the depth of the value needs a step down.
            (Some(Some(depth)), _) if *depth == self.depth => return vec![Gap::at_limit(writer)],
            (Some(_), _) => return Vec::new(),
            (_, Some(gaps)) => return gaps.clone(),
            _ if self.is_spent() || self.nesting == MAX_NESTING => {
                return vec![Gap::at_limit(writer)];
            }
            _ => {}
        }
        let (position, _) = self.trusted.insert_full(key.0.clone(), Some(self.depth));
        let owed = self.owed.len();
        self.nesting += 1;
        let mut gaps = self.by_cases(writer, reader);
        self.nesting -= 1;
        gaps.truncate(self.max_gaps);
        if gaps.is_empty() {
            self.trusted[position] = None;
        } else {
            // What was proved since may have leaned on this pair.
            self.trusted.truncate(position);
            self.failed.insert(key, gaps.clone());
            if self.is_trial {
                self.owed.truncate(owed);
            }
        }
        gaps
    }

    /// Compares with a schema that need not fit, since there are other ways to a proof.
    pub fn trial(&mut self, writer: &Shape<'a>, reader: &'a Value) -> Gaps<'a> {
        let was_trial = mem::replace(&mut self.is_trial, true);
        let gaps = self.compare(writer, reader);
        self.is_trial = was_trial;
        gaps
    }

    pub fn descend(
        &mut self,
        (outer, declared): Holder<'_, 'a>,
        step: Step,
        writer: Shape<'a>,
        reader: &'a Value,
    ) -> Gaps<'a> {
        let writer = if self.strict { writer } else { declared.pass_on(&step, writer) };
        let visit = self.visits.len();
        self.visits.push(Visit { from: self.current, outer: outer.clone(), step: step.clone() });
        self.steps += 1;
        if !self.is_trial || self.depth == LOOKAHEAD {
            self.owed.push_back((visit, writer, reader));
            return Vec::new();
        }
        let from = self.current.replace(visit);
        self.depth += 1;
        let mut gaps = self.compare(&writer, reader);
        self.depth -= 1;
        self.current = from;
        gaps.iter_mut().for_each(|gap| gap.way.push((outer.clone(), step.clone())));
        gaps
    }
}

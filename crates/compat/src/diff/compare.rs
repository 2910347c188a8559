//! Proves, keyword by keyword, that a reader's schema accepts every value of a writer's shape.

use std::{collections::HashMap, ptr, rc::Rc};

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{
    algebra::{Algebra, Remainder},
    same::Sameness,
};
use crate::{
    bundle::keywords::ASSERTIONS,
    shape::{Catalog, Kind, Shape, Union, assertions, items, members, only, strings},
};

const MAX_STEPS: usize = 1_000_000;
/// How deep the walk goes, counting members, items, references and alternatives.
const MAX_NESTING: usize = 160;

/// Keywords that are not taken apart, in the groups in which they act.
const WHOLES: [&[&str]; 3] =
    [&["not"], &["contains", "minContains", "maxContains"], &["dependentSchemas"]];

/// A place at which containment was not proved.
#[derive(Clone)]
pub struct Gap<'a> {
    /// The way there, innermost first, with the writer's shape at each step.
    pub way: Vec<(Rc<Shape<'a>>, Step)>,
    pub writer: Rc<Shape<'a>>,
    /// The reader's keyword, or `false`.
    pub keyword: &'a str,
    /// A schema with only what the reader demands there.
    pub demand: Rc<Value>,
    pub remainder: Rc<Remainder>,
}

#[derive(Clone)]
pub enum Step {
    Member(String),
    /// The name of any member.
    Name,
    /// A member that neither side names, and the pattern that its name must match.
    Undeclared(Option<String>),
    Item(usize),
}

pub type Gaps<'a> = Vec<Gap<'a>>;
type Key = (Vec<*const Value>, usize, *const Value);

pub struct Comparison<'a> {
    /// The reader's definitions.
    pub catalog: &'a Catalog,
    pub strict: bool,
    /// The walk stops at this many gaps.
    pub max_gaps: usize,
    pub algebra: Algebra,
    pub same: Sameness,
    pub steps: usize,
    /// How many members and items deep the walk is.
    pub depth: usize,
    nesting: usize,
    /// Pairs that are proved, or, with their depth, are being proved.
    trusted: IndexMap<Key, Option<usize>>,
    failed: HashMap<Key, Gaps<'a>>,
}

impl<'a> Comparison<'a> {
    pub fn new(catalog: &'a Catalog, strict: bool, max_gaps: usize) -> Self {
        let (algebra, same, trusted, failed) = Default::default();
        Self {
            catalog,
            strict,
            max_gaps,
            algebra,
            same,
            steps: 0,
            depth: 0,
            nesting: 0,
            trusted,
            failed,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.steps > MAX_STEPS
    }

    pub fn compare(&mut self, writer: &Shape<'a>, reader: &'a Value) -> Gaps<'a> {
        self.steps += 1 + writer.parts.len() / 4;
        let catalogs = [writer.catalog, self.catalog];
        if *reader == true
            || writer.kinds().is_empty()
            || writer.parts.iter().any(|part| self.same.holds(catalogs, (part, reader)))
        {
            return Vec::new();
        }
        let parts = writer.parts.iter().map(|part| ptr::from_ref(*part)).collect();
        let key = (parts, writer.unions.len(), ptr::from_ref(reader));
        let gave_up = || vec![Gap::new(writer, "limit", Value::Bool(true), Remainder::Unknown)];
        match (self.trusted.get(&key), self.failed.get(&key)) {
            // Induction on the depth of the value needs a step down.
            (Some(Some(depth)), _) if *depth == self.depth => return gave_up(),
            (Some(_), _) => return Vec::new(),
            (_, Some(gaps)) => return gaps.clone(),
            _ if self.is_spent() || self.nesting == MAX_NESTING => return gave_up(),
            _ => {}
        }
        let (position, _) = self.trusted.insert_full(key.clone(), Some(self.depth));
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
        }
        gaps
    }

    pub fn by_keywords(&mut self, writer: &Shape<'a>, reader: &'a Value) -> Gaps<'a> {
        if *reader == false {
            return Vec::from_iter(self.assertion(writer, "false", false.into()));
        }
        let is_accepted =
            |value| !self.catalog.is_overworked() && self.catalog.accepts(reader, value);
        if writer.values().is_some_and(|values| values.iter().all(is_accepted)) {
            return Vec::new();
        }
        let mut gaps = self.assertions(writer, reader);
        for inner in self.catalog.target(reader).into_iter().chain(items(&reader["allOf"])) {
            gaps.extend(self.compare(writer, inner));
        }
        if writer.allows(Kind::Object) {
            gaps.extend(self.objects(writer, reader));
        }
        if writer.allows(Kind::Array) {
            gaps.extend(self.arrays(writer, reader));
        }
        for union in Union::all_in(reader) {
            gaps.extend(self.union(writer, reader, union));
        }
        gaps.extend(self.condition(writer, reader));
        let catalogs = [writer.catalog, self.catalog];
        let is_foreign = self.catalog.target(reader).is_none();
        for group in WHOLES.into_iter().chain(is_foreign.then_some(&["$ref"][..])) {
            let mut is_alike =
                |part| group.iter().all(|k| self.same.holds_for(catalogs, (part, reader), k));
            if reader.get(group[0]).is_some() && !writer.parts.iter().any(|part| is_alike(*part)) {
                gaps.extend(self.whole(writer, group[0], only(reader, group)));
            }
        }
        // What these two apply to depends on every other keyword.
        for (keyword, kind) in
            [("unevaluatedProperties", Kind::Object), ("unevaluatedItems", Kind::Array)]
        {
            if reader.get(keyword).is_some_and(|rest| *rest != true) && writer.allows(kind) {
                gaps.extend(self.whole(writer, keyword, reader.clone()));
            }
        }
        gaps
    }

    fn assertions(&mut self, writer: &Shape<'a>, reader: &'a Value) -> Gaps<'a> {
        let mut gaps = Vec::new();
        for (keyword, value) in members(reader).filter(|(k, _)| ASSERTIONS.contains(&k.as_str())) {
            if keyword == "required" {
                let promised = writer.required();
                for name in
                    strings(value).filter(|name| !promised.contains(name)).take(self.max_gaps)
                {
                    gaps.extend(self.assertion(writer, keyword, json!({"required": [name]})));
                }
            } else if !writer.keyword(keyword).any(|promised| promised == value) {
                gaps.extend(self.assertion(writer, keyword, json!({keyword: value})));
            }
        }
        gaps
    }

    fn assertion(
        &mut self,
        writer: &Shape<'a>,
        keyword: &'a str,
        demand: Value,
    ) -> Option<Gap<'a>> {
        self.steps += 20;
        let promises = writer.parts.iter().map(|part| assertions(part)).chain([true.into()]);
        let remainder =
            self.algebra.subtract(&json!({"allOf": Value::from_iter(promises)}), &demand);
        (remainder != Remainder::Nothing).then(|| Gap::new(writer, keyword, demand, remainder))
    }

    /// Leaves the demand, with all that both sides refer to, to the algebra.
    pub fn whole(
        &mut self,
        writer: &Shape<'a>,
        keyword: &'a str,
        demand: Value,
    ) -> Option<Gap<'a>> {
        let remainder = if self.algebra.is_spent() {
            Remainder::Unknown
        } else {
            let promises = writer.parts.iter().map(|part| (*part).clone()).chain([true.into()]);
            let all = writer.catalog.extract(&json!({"allOf": Value::from_iter(promises)}));
            self.algebra.subtract_whole(all, self.catalog.extract(&demand))
        };
        (remainder != Remainder::Nothing).then(|| Gap::new(writer, keyword, demand, remainder))
    }
}

impl<'a> Gap<'a> {
    pub fn new(writer: &Shape<'a>, keyword: &'a str, demand: Value, remainder: Remainder) -> Self {
        let (writer, demand, remainder) = (writer.clone().into(), demand.into(), remainder.into());
        Self { way: Vec::new(), writer, keyword, demand, remainder }
    }
}

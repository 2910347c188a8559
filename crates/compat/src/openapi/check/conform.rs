//! Whether an example fits a schema.
//!
//! A request must be valid. An expected response is only the part that the consumer reads: it may
//! leave out required fields, but may hold none that the provider does not declare.

use std::{collections::HashMap, ptr, sync::Arc};

use contract_model::text::did_you_mean;
use serde_json::{Map, Value};

use super::{best, reliance::Reliance};
use crate::{
    Validator,
    bundle::openapi::{SUBTYPES, TAG},
    openapi::{Problem, Rule},
    path,
    shape::{Catalog, Kind, Shape, assertions, constrains, members, only},
};

/// How many times one body's values may be tried against alternatives.
const MAX_TRIALS: usize = 1_000_000;
/// How many unions deep a value may lie, in itself and its holders.
const MAX_NESTING: usize = 250;
/// Keywords that are left to the validator whole.
const WHOLES: [&str; 5] = ["not", "contains", "minContains", "maxContains", "propertyNames"];
/// Keywords that a part of a response need not meet.
const PRESENCE: [&str; 3] = ["required", "minProperties", "dependentRequired"];

pub struct Conformance<'a> {
    catalog: &'a Catalog,
    /// The rule for a value that does not fit.
    rule: Rule,
    /// Only for a response.
    reliance: Option<Reliance<'a>>,
    /// The names and indexes that lead to the value.
    way: Vec<String>,
    /// For each schema's own demands, which the items of a long array share.
    validators: HashMap<*const Value, Option<Arc<Validator>>>,
    trials: usize,
    nesting: usize,
}

impl<'a> Conformance<'a> {
    pub fn of_request(catalog: &'a Catalog, rule: Rule) -> Self {
        let (reliance, way, validators, trials, nesting) = Default::default();
        Self { catalog, rule, reliance, way, validators, trials, nesting }
    }

    pub fn of_response(catalog: &'a Catalog, reliance: Reliance<'a>) -> Self {
        Self { reliance: Some(reliance), ..Self::of_request(catalog, Rule::ResponseBodyInvalid) }
    }

    pub fn check(mut self, schema: &'a Value, value: &Value, place: &str) -> Vec<Problem> {
        let problems = self.value(Shape::new(self.catalog, [schema]), value, place);
        if self.trials > MAX_TRIALS {
            return vec![
                Rule::Uncheckable.at(place, "the schema has too many parts or alternatives to try"),
            ];
        }
        problems
    }

    fn value(&mut self, shape: Shape<'a>, value: &Value, place: &str) -> Vec<Problem> {
        let warnings =
            self.reliance.as_mut().map(|it| it.warnings(&shape, value, &self.way, place));
        let mut problems = self.settle(shape, value, place, &[]);
        problems.extend(warnings.into_iter().flatten());
        problems
    }

    /// Takes the subtypes, conditions and alternatives that the value calls for.
    fn settle(
        &mut self,
        mut shape: Shape<'a>,
        value: &Value,
        place: &str,
        binding: &[&'a Value],
    ) -> Vec<Problem> {
        let (mut binding, mut index) = (binding.to_vec(), 0);
        while let Some(&part) = shape.parts.get(index) {
            index += 1;
            if let Some(subtype) = tag(part, value).and_then(|tag| part[SUBTYPES].get(tag)) {
                shape = shape.without_unions_of(part).and(subtype);
            }
            let side = part
                .get("if")
                .map(|it| if self.catalog.accepts(it, value) { "then" } else { "else" });
            let taken = side.and_then(|side| part.get(side));
            binding.extend(taken);
            let dependent =
                members(&part["dependentSchemas"]).filter(|(name, _)| value.get(name).is_some());
            shape = taken
                .into_iter()
                .chain(dependent.map(|(_, schema)| schema))
                .fold(shape, Shape::and);
        }
        let Some(union) = shape.unions.first().copied() else {
            return self.settled(&shape, value, place, &binding);
        };
        self.trials += if self.nesting == MAX_NESTING { MAX_TRIALS } else { union.branches.len() };
        if self.trials > MAX_TRIALS {
            return Vec::new();
        }
        let tagged =
            shape.parts.iter().find(|part| part.get(TAG).is_some() && union.belongs_to(part));
        let unmapped =
            tagged.filter(|part| tag(part, value).is_some()).and_then(|part| part[TAG].as_str());
        let fitting = (0..union.branches.len()).filter(|index| {
            let branch = Shape::new(self.catalog, [&union.branches[*index]]);
            // A tag that names no subtype counts only for a branch that lists its own tags.
            branch.allows(Kind::of(value))
                && unmapped.is_none_or(|tag| branch.member(tag).values().is_some())
        });
        let fitting = Vec::from_iter(fitting);
        let mut choices = Vec::from_iter(fitting.iter().map(|index| shape.choose(*index)));
        if !union.is_exclusive && fitting.len() > 1 {
            let all = fitting.iter().map(|index| &union.branches[*index]);
            choices.push(all.fold(choices[0].clone(), Shape::and));
        }
        let must_be_one = union.is_exclusive && self.reliance.is_none() && tagged.is_none();
        self.nesting += 1;
        let rule = self.rule;
        let mut tried =
            choices.into_iter().map(|choice| self.settle(choice, value, place, &binding));
        let problems = best(&mut tried);
        let is_ambiguous = must_be_one && tried.any(|other| !other.iter().any(Problem::is_error));
        self.nesting -= 1;
        match problems {
            _ if is_ambiguous => {
                vec![rule.at(place, "the value fits several alternatives of a `oneOf`")]
            }
            Some(problems) => problems,
            None => vec![rule.at(place, "the value fits none of the provider's alternatives")],
        }
    }

    fn settled(
        &mut self,
        shape: &Shape<'a>,
        value: &Value,
        place: &str,
        binding: &[&Value],
    ) -> Vec<Problem> {
        self.trials += if shape.is_full() { MAX_TRIALS + 1 } else { 0 };
        let mut problems = Vec::new();
        for &part in &shape.parts {
            let known = self.validators.entry(part);
            let own = known.or_insert_with(|| self.catalog.validator(&own_demands(part))).clone();
            let is_whole = self.reliance.is_none() || binding.iter().any(|it| ptr::eq(*it, part));
            let presence = is_whole.then(|| presence(shape, part)).filter(constrains);
            for validator in [own].into_iter().chain(presence.map(|it| self.catalog.validator(&it)))
            {
                match validator {
                    Some(validator) if validator.is_valid(value) => {}
                    Some(validator) => {
                        let violations = validator.violations(value).into_iter();
                        problems.extend(violations.map(|it| self.rule.at(place, it.message)));
                    }
                    None => {
                        let message =
                            format!("the provider's schema is not valid: {}", assertions(part));
                        problems.push(Rule::Uncheckable.at(place, message));
                    }
                }
            }
        }
        match value {
            Value::Object(members) if shape.allows(Kind::Object) => {
                problems.extend(self.members(shape, members, place))
            }
            Value::Array(items) => {
                for (index, value) in items.iter().enumerate() {
                    let mut item = shape.item(index);
                    if item.parts.is_empty() && shape.keyword("contains").next().is_none() {
                        item = shape.keyword("unevaluatedItems").fold(item, Shape::and);
                    }
                    problems.extend(self.inner(
                        index.to_string(),
                        item,
                        value,
                        &path::item(place, index),
                    ));
                }
            }
            _ => {}
        }
        problems
    }

    fn members(
        &mut self,
        shape: &Shape<'a>,
        members: &Map<String, Value>,
        place: &str,
    ) -> Vec<Problem> {
        let (declared, required) = (shape.properties(), shape.required());
        let is_response = self.reliance.is_some();
        let mut problems = Vec::new();
        for (name, value) in members {
            let (mut member, place) = (shape.member(name), path::member(place, name));
            if member.parts.is_empty() {
                member = shape.keyword("unevaluatedProperties").fold(member, Shape::and);
            }
            let is_promised =
                required.contains(name.as_str()) || shape.keyword(TAG).any(|tag| tag == name);
            let is_undeclared = member.parts.is_empty() && !is_promised;
            let has_names =
                !declared.is_empty() || shape.keyword("patternProperties").next().is_some();
            if member.parts.iter().any(|part| **part == false)
                || (is_response && is_undeclared && has_names)
            {
                let advice =
                    did_you_mean(name, declared.iter().copied().filter(|known| known != name));
                let rule = if is_response { Rule::FieldUndeclared } else { self.rule };
                problems
                    .push(rule.at(place, format!("the provider declares no such field{advice}")));
            } else if is_response && member.is_marked("writeOnly") {
                problems.push(Rule::FieldUndeclared.at(place, Reliance::WRITE_ONLY));
            } else if is_response
                && !is_promised
                && !declared.contains(name.as_str())
                && !member.parts.iter().any(|it| constrains(it))
            {
                problems.push(Rule::FieldFreeForm.at(place, Reliance::FREE_FORM));
            } else {
                if is_response && !is_promised {
                    problems.push(Rule::FieldOptional.at(&place, Reliance::OPTIONAL));
                }
                problems.extend(self.inner(name.clone(), member, value, &place));
            }
        }
        problems
    }

    fn inner(
        &mut self,
        step: String,
        shape: Shape<'a>,
        value: &Value,
        place: &str,
    ) -> Vec<Problem> {
        self.trials += usize::from(self.nesting > 0);
        self.way.push(step);
        let problems = self.value(shape, value, place);
        self.way.pop();
        problems
    }
}

/// What a schema says of any value, leaving aside its parts and which members it has.
fn own_demands(schema: &Value) -> Value {
    let mut demands = assertions(schema);
    if let Value::Object(demands) = &mut demands {
        demands.retain(|keyword, _| !PRESENCE.contains(&keyword.as_str()));
        demands.extend(members(&only(schema, &WHOLES)).map(|(k, v)| (k.clone(), v.clone())));
    }
    demands
}

/// The members that a schema needs, but for the read-only ones.
fn presence(shape: &Shape, schema: &Value) -> Value {
    let mut demands = only(schema, &PRESENCE);
    if let Some(Value::Array(required)) = demands.get_mut("required") {
        required
            .retain(|it| !it.as_str().is_some_and(|name| shape.member(name).is_marked("readOnly")));
    }
    demands
}

fn tag<'v>(schema: &Value, value: &'v Value) -> Option<&'v str> {
    value[schema[TAG].as_str()?].as_str()
}

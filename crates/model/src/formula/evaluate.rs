//! Evaluation, from left to right and no further than the outcome needs.

use std::sync::Arc;

use itertools::Itertools;
use regex::Regex;
use serde_json::Value;

use super::{
    Evaluation, Guard, Operation, Phase, World,
    functions::type_of,
    syntax::{Expression, Kind},
};

/// How many items the quantifiers of one formula may visit.
const MAX_VISITS: usize = 5_000_000;
const MAX_OPERANDS_SHOWN: usize = 8;

pub type Result<T = Arc<Value>> = std::result::Result<T, Stop>;

pub enum Stop {
    /// An error everywhere but directly inside `has`.
    Missing(String),
    Error(String),
}

impl Stop {
    pub fn cause(self) -> String {
        let (Self::Missing(cause) | Self::Error(cause)) = self;
        cause
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Time {
    Real(Phase),
    /// Before the request, reading a formula about the time after it.
    Rehearsal,
}

pub struct Evaluator<'a> {
    pub text: &'a str,
    pub world: &'a mut dyn World,
    pub time: Time,
    /// `None` is an item that a rehearsal cannot know.
    variables: Vec<Option<Arc<Value>>>,
    pub operands: Vec<(&'a str, Arc<Value>)>,
    guards: Vec<Guard>,
    visits: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(text: &'a str, world: &'a mut dyn World, time: Time) -> Self {
        Self { text, world, time, variables: vec![], operands: vec![], guards: vec![], visits: 0 }
    }

    pub fn conclude<T>(self, result: std::result::Result<T, String>) -> Evaluation<T> {
        let latest = self.operands.into_iter().rev().unique_by(|(text, _)| *text);
        let latest = latest.take(MAX_OPERANDS_SHOWN).map(|(text, value)| (text.to_owned(), value));
        let mut operands = latest.collect_vec();
        operands.reverse();
        Evaluation { result, operands, guards: self.guards }
    }

    pub fn truth(&mut self, expression: &'a Expression) -> Result<bool> {
        Ok(match &expression.kind {
            Kind::Not(inner) => !self.truth(inner)?,
            Kind::Chain { decided_by, terms } => {
                for term in terms {
                    if self.truth(term)? == *decided_by {
                        return Ok(*decided_by);
                    }
                }
                !decided_by
            }
            Kind::Quantify { decided_by, variable, parts } => {
                let (items, known) = (self.value(&parts[0])?, self.operands.len());
                let items =
                    items.as_array().ok_or_else(|| self.wrong(&parts[0], &items, "array"))?;
                for item in items {
                    self.operands.truncate(known);
                    let item = Arc::new(item.clone());
                    self.operands.push((&self.text[variable.clone()], item.clone()));
                    if self.visit(Some(item), |this| this.truth(&parts[1]))?? == *decided_by {
                        return Ok(*decided_by);
                    }
                }
                !decided_by
            }
            Kind::Compare(comparison, parts) => {
                let (left, right) = (self.operand(&parts[0])?, self.operand(&parts[1])?);
                comparison.holds(&left, &right).ok_or_else(|| {
                    self.error(expression, "needs two numbers or two strings to order")
                })?
            }
            Kind::Matches(subject, pattern) => {
                let value = self.operand(subject)?;
                let text = value.as_str().ok_or_else(|| self.wrong(subject, &value, "string"))?;
                let regex = pattern.compiled.get_or_init(|| Regex::new(&pattern.text)).as_ref();
                regex.map_err(|error| Stop::Error(error.to_string()))?.is_match(text)
            }
            Kind::Status(code) => {
                let found = self.observe(expression, Operation::ResponseCode, None)?;
                self.operands.push(("response_code(this)", found.clone()));
                *found == *code
            }
            Kind::Has(path) => match self.lookup(path) {
                Err(Stop::Missing(_)) => false,
                found => found.map(|_| true)?,
            },
            Kind::RouteExists(link) => self.route_exists(link)?,
            _ => {
                let value = self.value(expression)?;
                value.as_bool().ok_or_else(|| self.wrong(expression, &value, "boolean"))?
            }
        })
    }

    pub fn value(&mut self, expression: &'a Expression) -> Result {
        self.lookup(expression).map_err(|stop| Stop::Error(stop.cause()))
    }

    pub fn lookup(&mut self, expression: &'a Expression) -> Result {
        match &expression.kind {
            Kind::Literal(value) => Ok(value.clone()),
            Kind::Variable(depth) => {
                self.variables[*depth].clone().ok_or_else(|| self.error(expression, "is not known"))
            }
            Kind::Reference { group, key } => {
                let value = self.world.reference(group, key).cloned();
                value
                    .map(Arc::new)
                    .ok_or_else(|| Stop::Missing(format!("`${group}.{key}` is not set")))
            }
            Kind::Observe(operation, probe) => {
                let address = probe.as_ref().map(|pieces| self.address(pieces)).transpose()?;
                self.observe(expression, *operation, address.as_ref())
            }
            Kind::Path(root, keys) => self.path(root, keys),
            Kind::Previous(inner) => {
                let now = std::mem::replace(&mut self.time, Time::Real(Phase::Before));
                let value = self.lookup(inner);
                self.time = now;
                value
            }
            Kind::Call(function, arguments) => {
                let values: Vec<_> = arguments.iter().map(|it| self.operand(it)).try_collect()?;
                let result = function.apply(&values.iter().map(|value| &**value).collect_vec());
                result
                    .map(Arc::new)
                    .map_err(|takes| self.error(expression, &format!("needs {takes}")))
            }
            Kind::If(parts) => {
                let (text, was_true) = (self.source(&parts[0]), self.truth(&parts[0])?);
                match self.guards.iter_mut().find(|guard| guard.text == text) {
                    Some(guard) => guard.was_true |= was_true,
                    None => self.guards.push(Guard { text: text.to_owned(), was_true }),
                }
                self.value(&parts[if was_true { 1 } else { 2 }])
            }
            _ => self.truth(expression).map(|truth| Arc::new(truth.into())),
        }
    }

    /// Evaluates with a quantifier's variable bound.
    pub fn visit<T>(
        &mut self,
        item: Option<Arc<Value>>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> Result<T> {
        self.visits += 1;
        if self.visits > MAX_VISITS {
            return Err(Stop::Error(format!("the formula visits more than {MAX_VISITS} items")));
        }
        self.variables.push(item);
        let result = read(self);
        self.variables.pop();
        Ok(result)
    }

    /// A value that a failure should show.
    pub fn operand(&mut self, expression: &'a Expression) -> Result {
        let value = self.value(expression)?;
        if !matches!(expression.kind, Kind::Literal(_)) {
            self.operands.push((self.source(expression), value.clone()));
        }
        Ok(value)
    }

    pub fn source(&self, expression: &Expression) -> &'a str {
        &self.text[expression.span.clone()]
    }

    pub fn error(&self, at: &Expression, cause: &str) -> Stop {
        Stop::Error(format!("`{}` {cause}", self.source(at)))
    }

    pub fn wrong(&self, at: &Expression, found: &Value, wanted: &str) -> Stop {
        self.error(at, &format!("must be of type {wanted}, not {}", type_of(found)))
    }
}

//! Comparisons and the built-in functions, on plain values.

use std::{cmp::Ordering, collections::HashSet};

use serde_json::{Number, Value};

use super::syntax::Comparison;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Contains,
    StartsWith,
    EndsWith,
    Unique,
    TypeOf,
    Number,
    Lowercase,
}

impl Function {
    pub const NAMES: [(&str, Self); 7] = [
        ("contains", Self::Contains),
        ("starts_with", Self::StartsWith),
        ("ends_with", Self::EndsWith),
        ("unique", Self::Unique),
        ("type_of", Self::TypeOf),
        ("number", Self::Number),
        ("lowercase", Self::Lowercase),
    ];

    pub fn arity(self) -> usize {
        if matches!(self, Self::Contains | Self::StartsWith | Self::EndsWith) { 2 } else { 1 }
    }

    /// The result, or else what the function takes.
    pub fn apply(self, arguments: &[&Value]) -> Result<Value, &'static str> {
        use Value::{Array, String};
        Ok(match (self, arguments) {
            (Self::Contains, [Array(items), item]) => items.iter().any(|it| equal(it, item)).into(),
            (Self::Contains, [String(text), String(part)]) => text.contains(part).into(),
            (Self::Contains, _) => return Err("an array and an item, or two strings"),
            (Self::StartsWith, [String(text), String(part)]) => text.starts_with(part).into(),
            (Self::EndsWith, [String(text), String(part)]) => text.ends_with(part).into(),
            (Self::StartsWith | Self::EndsWith, _) => return Err("two strings"),
            (Self::Unique, [Array(items)]) => {
                (HashSet::<Value>::from_iter(items.iter().map(normal)).len() == items.len()).into()
            }
            (Self::Unique, _) => return Err("an array"),
            (Self::TypeOf, _) => type_of(arguments[0]).into(),
            (Self::Number, [Value::Number(number)]) => number.clone().into(),
            (Self::Number, _) => {
                let number = arguments[0].as_str().and_then(|it| it.trim().parse::<Number>().ok());
                number.ok_or("a number, or a string that spells one")?.into()
            }
            (Self::Lowercase, [String(text)]) => text.to_lowercase().into(),
            (Self::Lowercase, _) => return Err("a string"),
        })
    }
}

pub fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

impl Comparison {
    /// `None` for values that have no order.
    pub fn holds(self, left: &Value, right: &Value) -> Option<bool> {
        let order = || match (left, right) {
            (Value::Number(left), Value::Number(right)) => order_of_numbers(left, right),
            (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
            _ => None,
        };
        Some(match self {
            Self::Equal => equal(left, right),
            Self::Unequal => !equal(left, right),
            Self::AtMost => order()?.is_le(),
            Self::AtLeast => order()?.is_ge(),
            Self::Less => order()?.is_lt(),
            Self::Greater => order()?.is_gt(),
        })
    }
}

fn equal(left: &Value, right: &Value) -> bool {
    left == right || (!left.is_string() && normal(left) == normal(right))
}

/// The value with `1.0` written as `1`.
fn normal(value: &Value) -> Value {
    match value {
        Value::Number(number) => {
            whole(number).and_then(Number::from_i128).unwrap_or_else(|| number.clone()).into()
        }
        Value::Array(items) => items.iter().map(normal).collect(),
        Value::Object(members) => members.iter().map(|(key, it)| (key, normal(it))).collect(),
        other => other.clone(),
    }
}

fn whole(number: &Number) -> Option<i128> {
    let float = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 1e30);
    number.as_i128().or(float.map(|float| float as i128))
}

/// Integers are compared exactly: two ids may be one floating-point number.
fn order_of_numbers(left: &Number, right: &Number) -> Option<Ordering> {
    match (whole(left), whole(right)) {
        (Some(left), Some(right)) => Some(left.cmp(&right)),
        _ => left.as_f64()?.partial_cmp(&right.as_f64()?),
    }
}

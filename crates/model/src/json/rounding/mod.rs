//! Numbers that a `serde_json::Value` rounds, after which two different ones compare as equal.

#[cfg(test)]
mod tests;
mod word;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fmt::Write,
};

use serde_json::{Number, Value};

use self::word::{Decimal, decimal, float, is_integer, is_rounded, is_shortest, key};
use super::Json;
use crate::{Fault, yaml::TOO_LONG};

const BOUNDS: [&str; 4] = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
const MAX_FAULTS: usize = 50;

/// What a number would be to a schema, going by the keys above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// In a `const` or an `enum`.
    Listed,
    Bound,
    Divisor,
    /// An example, a default, or any other data.
    Data,
}

/// The words of a JSON or YAML text that are rounded when it is read, by their floats.
pub struct Rounded<'t>(HashMap<u64, BTreeSet<&'t str>>);

impl<'t> Rounded<'t> {
    pub fn in_text(text: &'t str) -> Self {
        let words = text.split(|c: char| c.is_ascii_whitespace() || ",:[]{}".contains(c));
        let mut words = Vec::from_iter(words.filter(|word| is_rounded(word)));
        // Some of them may be in strings.
        if !words.is_empty()
            && let Ok(json) = Json::parse(text)
        {
            words.clear();
            rounded_literals(&json, &mut words);
        }
        let mut by_float: HashMap<_, BTreeSet<_>> = HashMap::new();
        for word in words {
            by_float.entry(key(word.parse().unwrap_or_default())).or_default().insert(word);
        }
        Self(by_float)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Refuses those whose role matters. `document` is what the text was read as.
    pub fn refuse(&self, document: &Value, matters: fn(Role) -> bool) -> Result<(), Vec<Fault>> {
        if self.is_empty() {
            return Ok(());
        }
        let mut faults = Vec::new();
        each_number(document, Role::Data, &mut String::new(), &mut |number, role, place| {
            // Schemas from JavaScript spell the least 64-bit integer as the float that is nearest.
            let is_lost = |word: &&str| role != Role::Bound || !is_shortest(word);
            if let Some(word) = self.behind(number).find(is_lost).filter(|_| matters(role))
                && faults.len() < MAX_FAULTS
            {
                let cause = match role {
                    Role::Listed | Role::Data if is_integer(word) => TOO_LONG.to_owned(),
                    _ => format!("this number would be rounded; write {number}, if that will do"),
                };
                faults.push(Fault::new(place.strip_prefix('.').unwrap_or(place), cause));
            }
        });
        if faults.is_empty() { Ok(()) } else { Err(faults) }
    }

    /// The numbers that the document's schemas hold values to.
    pub fn limits(&self, document: &Value) -> Limits {
        let mut limits = Limits::default();
        each_number(document, Role::Data, &mut String::new(), &mut |number, role, _| {
            if role == Role::Data {
                return;
            }
            let lost = limits.0.entry(key(number.as_f64().unwrap_or_default())).or_default();
            if lost.is_empty() {
                lost.extend(self.behind(number).filter(|word| !is_shortest(word)).map(decimal));
            }
        });
        limits
    }

    /// The words that may have been rounded to this number.
    fn behind(&self, number: &Number) -> impl Iterator<Item = &'t str> {
        let float = number.as_f64().filter(|_| number.is_f64());
        float.and_then(|float| self.0.get(&key(float))).into_iter().flatten().copied()
    }
}

/// By its float, what each limit was rounded from, if it was.
#[derive(Debug, Default)]
pub struct Limits(BTreeMap<u64, BTreeSet<Decimal>>);

impl Limits {
    /// What the limits lost by being read, which a digest must still cover.
    pub fn lost(&self) -> Vec<&Decimal> {
        self.0.values().flatten().collect()
    }

    /// A number in the text, even within a string, that rounding may have made equal to a limit.
    pub fn blurred_in<'t>(&self, text: &'t str) -> Option<&'t str> {
        let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c));
        words.find(|word| {
            let lost = float(word).and_then(|float| self.0.get(&key(float)));
            lost.is_some_and(|lost| !lost.is_empty() || (is_rounded(word) && !is_shortest(word)))
        })
    }
}

fn each_number(
    value: &Value,
    role: Role,
    place: &mut String,
    visit: &mut impl FnMut(&Number, Role, &str),
) {
    let length = place.len();
    match value {
        Value::Number(number) => visit(number, role, place),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                write!(place, "[{index}]").expect("a string takes every write");
                each_number(item, role, place, visit);
                place.truncate(length);
            }
        }
        Value::Object(members) => {
            for (name, member) in members {
                let role = match name.as_str() {
                    _ if role == Role::Listed => role,
                    "const" | "enum" => Role::Listed,
                    "multipleOf" => Role::Divisor,
                    name if BOUNDS.contains(&name) => Role::Bound,
                    _ => Role::Data,
                };
                place.extend([".", name]);
                each_number(member, role, place, visit);
                place.truncate(length);
            }
        }
        _ => {}
    }
}

fn rounded_literals<'t>(json: &Json<'t>, found: &mut Vec<&'t str>) {
    match json {
        Json::Literal(word) if is_rounded(word) => found.push(word),
        Json::Array(items) => items.iter().for_each(|item| rounded_literals(item, found)),
        Json::Object(members) => members.iter().for_each(|(_, it)| rounded_literals(it, found)),
        _ => {}
    }
}

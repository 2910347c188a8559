//! Reads bundled schemas one value at a time: what is known of it, and of its members and items.

mod catalog;
mod kind;

use std::{collections::BTreeSet, ptr, slice};

pub use catalog::{Catalog, assertions, constrains, item, items, members, only, strings};
pub use kind::Kind;
use serde_json::Value;

use crate::bundle::openapi::SUBTYPES;

/// How many schemas are followed for one value.
const MAX_PARTS: usize = 500;

/// The schemas that one value meets all at once, with `$ref` and `allOf` followed. Whatever its
/// methods say holds for every such value; they may allow more than the schemas do.
#[derive(Clone)]
pub struct Shape<'a> {
    pub catalog: &'a Catalog,
    pub parts: Vec<&'a Value>,
    /// The `anyOf` and `oneOf` lists from which nothing has been chosen yet.
    pub unions: Vec<Union<'a>>,
    /// The `oneOf` lists that were chosen from, each with its choice: the value meets no other.
    choices: Vec<(&'a [Value], usize)>,
    /// Schemas that the value may have to meet too: those past the limit, and those that the
    /// conditions and open alternatives of its holder have for it.
    pub unsure: Vec<&'a Value>,
}

#[derive(Clone, Copy)]
pub struct Union<'a> {
    pub branches: &'a [Value],
    pub is_exclusive: bool,
}

impl<'a> Union<'a> {
    pub fn belongs_to(self, schema: &Value) -> bool {
        Union::all_in(schema).any(|union| ptr::eq(union.branches, self.branches))
    }

    pub fn all_in(schema: &'a Value) -> impl Iterator<Item = Self> {
        [("anyOf", false), ("oneOf", true)].into_iter().filter_map(|(keyword, is_exclusive)| {
            Some(Self { branches: schema[keyword].as_array()?, is_exclusive })
        })
    }
}

impl<'a> Shape<'a> {
    pub fn new(catalog: &'a Catalog, schemas: impl IntoIterator<Item = &'a Value>) -> Self {
        let (parts, unions, choices, unsure) = Default::default();
        schemas.into_iter().fold(Self { catalog, parts, unions, choices, unsure }, Self::and)
    }

    pub fn and(mut self, schema: &'a Value) -> Self {
        let mut unvisited = vec![schema];
        while let Some(part) = unvisited.pop() {
            if self.is_full() {
                self.unsure.push(part);
            } else if !self.has(part) {
                self.parts.push(part);
                self.unions.extend(Union::all_in(part));
                unvisited.extend(self.catalog.target(part));
                unvisited.extend(items(&part["allOf"]).rev());
            }
        }
        self
    }

    pub fn has(&self, schema: &Value) -> bool {
        self.parts.iter().any(|part| ptr::eq(*part, schema))
    }

    /// Whether some schemas may have been left out.
    pub fn is_full(&self) -> bool {
        self.parts.len() >= MAX_PARTS
    }

    /// The shape that takes one branch of the first open union.
    pub fn choose(&self, branch: usize) -> Self {
        let mut chosen = self.clone();
        let Union { branches, is_exclusive } = chosen.unions.remove(0);
        chosen.choices.extend(is_exclusive.then_some((branches, branch)));
        chosen.and(&branches[branch])
    }

    /// The subtypes that a `discriminator` without alternatives allows, unless the value has one.
    pub fn subtypes(&self) -> Vec<&'a Value> {
        let of_part = |part: &&'a Value| {
            let targets =
                members(part.get(SUBTYPES)?).filter_map(|(_, it)| self.catalog.target(it));
            let others = Vec::from_iter(targets.filter(|it| !ptr::eq(*it, *part)));
            let is_open =
                Union::all_in(part).next().is_none() && !others.iter().any(|it| self.has(it));
            (is_open && !others.is_empty()).then_some(others)
        };
        self.parts.iter().find_map(of_part).unwrap_or_default()
    }

    /// For when something else has made the choice among a part's alternatives.
    pub fn without_unions_of(mut self, part: &Value) -> Self {
        self.unions.retain(|union| !union.belongs_to(part));
        self
    }

    /// Whether a flag such as `readOnly` is set.
    pub fn is_marked(&self, flag: &str) -> bool {
        self.keyword(flag).any(|set| *set == true)
    }

    /// Schemas that the value is known not to meet.
    pub fn excluded(&self) -> impl Iterator<Item = &'a Value> {
        let others =
            |&(all, chosen): &(&'a [Value], usize)| all[..chosen].iter().chain(&all[chosen + 1..]);
        self.choices.iter().flat_map(others).chain(self.keyword("not"))
    }

    pub fn keyword(&self, keyword: &str) -> impl Iterator<Item = &'a Value> {
        self.parts.iter().filter_map(move |part| part.get(keyword))
    }

    pub fn allows(&self, kind: Kind) -> bool {
        self.parts.iter().all(|part| kind.is_allowed_by(part))
    }

    pub fn kinds(&self) -> Vec<Kind> {
        Kind::ALL.into_iter().filter(|kind| self.allows(*kind)).collect()
    }

    /// The only values that it can have, if they are listed.
    pub fn values(&self) -> Option<&'a [Value]> {
        self.parts.iter().filter_map(|part| listed(part)).min_by_key(|values| values.len())
    }

    /// The tightest bounds that a pair such as `minItems` and `maxItems` sets.
    pub fn counts(&self, least: &str, most: &str) -> (usize, usize) {
        let counts = |keyword| self.keyword(keyword).filter_map(Value::as_f64).map(|n| n as usize);
        (counts(least).max().unwrap_or(0), counts(most).min().unwrap_or(usize::MAX))
    }

    pub fn required(&self) -> BTreeSet<&'a str> {
        self.keyword("required").flat_map(strings).collect()
    }

    pub fn properties(&self) -> BTreeSet<&'a str> {
        self.keyword("properties").flat_map(members).map(|(name, _)| name.as_str()).collect()
    }

    pub fn member(&self, name: &str) -> Self {
        Self::new(self.catalog, self.parts.iter().flat_map(|part| self.catalog.member(part, name)))
    }

    pub fn item(&self, index: usize) -> Self {
        Self::new(self.catalog, self.parts.iter().filter_map(|part| item(part, index)))
    }

    /// How many items have a schema of their own.
    pub fn tuple_length(&self) -> usize {
        self.keyword("prefixItems").map(|tuple| items(tuple).count()).max().unwrap_or(0)
    }
}

fn listed(schema: &Value) -> Option<&[Value]> {
    schema.get("const").map(slice::from_ref).or_else(|| Some(schema["enum"].as_array()?))
}

//! A gap's place and cause, in plain words.

use std::collections::HashSet;

use itertools::Itertools;
use serde_json::Value;

use super::gap::{Gap, Step};
use crate::{bundle::keywords::ASSERTIONS, path, shape::items};

/// How many values a message lists.
const MAX_LISTED: usize = 5;

impl Gap<'_> {
    pub fn path(&self, root: &str) -> String {
        let path = self.way.iter().rev().fold(root.to_owned(), |path, (outer, step)| match step {
            Step::Name => path,
            Step::Member(name) => path::member(&path, name),
            Step::Undeclared(_) => path + ".*",
            Step::Item(0) if outer.tuple_length() == 0 => path + "[*]",
            Step::Item(index) => path::item(&path, *index),
        });
        match (self.keyword, self.demand["required"][0].as_str()) {
            ("required", Some(name)) => path::member(&path, name),
            _ => path,
        }
    }

    /// The keyword that a user would hold responsible.
    pub fn blamed(&self) -> &str {
        match (self.keyword, self.way.first()) {
            (_, Some((_, Step::Name))) => "propertyNames",
            ("false", Some((_, Step::Item(_)))) => "items",
            ("false", Some(_)) => "additionalProperties",
            (keyword, _) => keyword,
        }
    }

    pub fn doubt(&self, writer: &str, reader: &str) -> String {
        match self.keyword {
            Self::LIMIT => "the schemas are too large or too deep to compare here".to_owned(),
            keyword => format!(
                "cannot tell whether all that {writer} allows meets `{keyword}` in {reader}"
            ),
        }
    }

    pub fn change(&self, writer: &str, reader: &str) -> String {
        let keyword = self.blamed();
        let demanded = &self.demand[keyword];
        let promised = self.writer.keyword(keyword).next();
        match (keyword, self.way.first()) {
            ("required", _) => format!("{reader} requires this property, and {writer} does not"),
            ("additionalProperties", Some((_, Step::Undeclared(_)))) => {
                format!("{writer} allows undeclared properties, and {reader} forbids them")
            }
            ("additionalProperties", _) => {
                format!("{writer} allows this property, and {reader} forbids it")
            }
            ("propertyNames", _) => {
                format!("{writer} allows a property name that {reader} rejects")
            }
            ("items", _) => format!("{writer} allows an item here, and {reader} forbids it"),
            ("false", _) => format!("{reader} accepts nothing"),
            ("type", _) => {
                let promised = promised.map_or_else(|| "other types".to_owned(), types);
                format!("{writer} allows {promised}, and {reader} accepts only {}", types(demanded))
            }
            ("enum" | "const", _) => {
                let accepted =
                    if keyword == "enum" { items(demanded).collect() } else { vec![demanded] };
                match self.writer.values() {
                    Some(values) => {
                        let accepted = HashSet::<&Value>::from_iter(accepted);
                        let extra = listed(values.iter().filter(|value| !accepted.contains(value)));
                        format!("{writer} allows {extra}, which {reader} does not")
                    }
                    None => {
                        format!(
                            "{reader} accepts only {}, and {writer} allows more",
                            listed(accepted)
                        )
                    }
                }
            }
            ("anyOf", _) => format!("{writer} allows a value that fits no alternative of {reader}"),
            ("oneOf", _) => {
                format!("{writer} allows a value that fits no alternative of {reader}, or several")
            }
            _ if !ASSERTIONS.contains(&keyword) => {
                format!("{writer} allows a value that fails `{keyword}` in {reader}")
            }
            _ => {
                let promised = promised.map_or_else(|| "not set".to_owned(), Value::to_string);
                format!("`{keyword}` is {demanded} in {reader}, and {promised} in {writer}")
            }
        }
    }
}

fn types(names: &Value) -> String {
    names.as_str().into_iter().chain(items(names).filter_map(Value::as_str)).join(" or ")
}

fn listed<'v>(values: impl IntoIterator<Item = &'v Value>) -> String {
    let mut values = values.into_iter();
    let first = values.by_ref().take(MAX_LISTED).join(", ");
    match values.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

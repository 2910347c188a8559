//! What changed and where, in plain words.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Side,
    compare::{Gap, Step},
};
use crate::{
    path,
    shape::items,
    validator::{causes, explain},
};

/// How many values a message lists.
const MAX_LISTED: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: Rule,
    /// Where in a document. `[*]` is any item, and `.*` any member that is not declared.
    pub path: String,
    pub message: String,
    /// A document that shows this finding.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "super::present")]
    pub witness: Option<Value>,
}

/// The stable ids of findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    TypeChanged,
    ValueNotAllowed,
    PropertyRequired,
    PropertyNotAllowed,
    ItemNotAllowed,
    RangeChanged,
    LengthChanged,
    SizeChanged,
    PatternChanged,
    FormatChanged,
    UniquenessRequired,
    AlternativeNotAccepted,
    ConditionChanged,
    Undecided,
}

impl Rule {
    fn of(keyword: &str) -> Self {
        match keyword {
            "type" => Self::TypeChanged,
            "enum" | "const" | "false" | "falseSchema" => Self::ValueNotAllowed,
            "required" | "dependentRequired" => Self::PropertyRequired,
            "additionalProperties" | "unevaluatedProperties" | "propertyNames" => {
                Self::PropertyNotAllowed
            }
            "items" | "additionalItems" | "unevaluatedItems" => Self::ItemNotAllowed,
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
                Self::RangeChanged
            }
            "minLength" | "maxLength" => Self::LengthChanged,
            "minItems" | "maxItems" | "minProperties" | "maxProperties" => Self::SizeChanged,
            "pattern" => Self::PatternChanged,
            "format" => Self::FormatChanged,
            "uniqueItems" => Self::UniquenessRequired,
            "anyOf" | "oneOf" => Self::AlternativeNotAccepted,
            _ => Self::ConditionChanged,
        }
    }
}

impl Finding {
    /// Without a witness, the gap is only a doubt.
    pub(super) fn of_gap(gap: &Gap, writer: &Side, reader: &Side, witness: Option<Value>) -> Self {
        let mut path =
            gap.way.iter().rev().fold(path::ROOT.to_owned(), |path, (outer, step)| match step {
                Step::Member(name) => path::member(&path, name),
                Step::Undeclared(_) => path + ".*",
                Step::Item(index) if *index == 0 && outer.tuple_length() == 0 => path + "[*]",
                Step::Item(index) => path::item(&path, *index),
            });
        if let ("required", Some(name)) = (gap.keyword, gap.demand["required"][0].as_str()) {
            path = path::member(&path, name);
        }
        let keyword = match (gap.keyword, gap.way.first()) {
            ("false", Some((_, Step::Item(_)))) => "items",
            ("false", Some(_)) => "additionalProperties",
            (keyword, _) => keyword,
        };
        let [writer, reader] = [writer, reader].map(|side| format!("the {} schema", side.age));
        let (rule, message) = match witness {
            Some(_) => (Rule::of(keyword), change(gap, keyword, &writer, &reader)),
            None if keyword == "limit" => (
                Rule::Undecided,
                "the schemas are too large or too deep to compare here".to_owned(),
            ),
            None => (
                Rule::Undecided,
                format!(
                    "found neither proof nor disproof that all {writer} allows meets `{keyword}` in {reader}"
                ),
            ),
        };
        Self { rule, path, message, witness }
    }

    pub(super) fn of_witness(witness: Value, writer: &Side, reader: &Side) -> Self {
        let error =
            reader.validator.0.validate(&witness).expect_err("the reader rejects a witness");
        let cause = causes(&error)[0];
        let (writer, reader, why) = (writer.age, reader.age, explain(cause));
        Self {
            rule: Rule::of(cause.kind().keyword()),
            path: path::of_pointer(&witness, cause.instance_path().as_str()),
            message: format!("the {writer} schema allows what the {reader} schema rejects: {why}"),
            witness: Some(witness.clone()),
        }
    }
}

fn change(gap: &Gap, keyword: &str, writer: &str, reader: &str) -> String {
    let demanded = &gap.demand[keyword];
    let promised = gap.writer.keyword(keyword).next();
    match (keyword, gap.way.first()) {
        ("required", _) => format!("{reader} requires this property, and {writer} does not"),
        ("additionalProperties", Some((_, Step::Undeclared(_)))) => {
            format!("{writer} allows undeclared properties, and {reader} forbids them")
        }
        ("additionalProperties", _) => {
            format!("{writer} allows this property, and {reader} forbids it")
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
            match gap.writer.values() {
                Some(values) => {
                    let extra = listed(values.iter().filter(|value| !accepted.contains(value)));
                    format!("{writer} allows {extra}, which {reader} does not")
                }
                None => {
                    format!("{reader} accepts only {}, and {writer} allows more", listed(accepted))
                }
            }
        }
        ("anyOf", _) => format!("{writer} allows a value that fits no alternative of {reader}"),
        ("oneOf", _) => {
            format!("{writer} allows a value that fits no alternative of {reader}, or several")
        }
        _ if !crate::bundle::keywords::ASSERTIONS.contains(&keyword) => {
            format!("{writer} allows a value that fails `{keyword}` in {reader}")
        }
        _ => {
            let promised = promised.map_or_else(|| "not set".to_owned(), Value::to_string);
            format!("`{keyword}` is {demanded} in {reader}, and {promised} in {writer}")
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

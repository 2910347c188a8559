//! What changed and where, with stable ids.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Side, gap::Gap};
use crate::{
    path,
    validator::{causes, explain},
};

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
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumIter,
)]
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
        let [writer, reader] = [writer, reader].map(|side| format!("the {} schema", side.age));
        let (rule, message) = match witness {
            Some(_) => (Rule::of(gap.blamed()), gap.change(&writer, &reader)),
            None => (Rule::Undecided, gap.doubt(&writer, &reader)),
        };
        Self { rule, path: gap.path(path::ROOT), message, witness }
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

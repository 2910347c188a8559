use std::fmt;

use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::IntoDeserializer};

use crate::{
    Fault,
    fixture::{parse_document, read_document},
};

/// How strict an environment is about evidence. No policy lets missing or failed evidence pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    /// The version of this format.
    pub version: FormatVersion,
    /// A result that is older than this is stale.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_evidence_age: Option<Age>,
    /// What a pass that follows a failure of the same pair means.
    #[serde(default, deserialize_with = "in_any_case")]
    pub on_conflict: OnConflict,
    /// Whether a comparison with the provider's OpenAPI document is enough.
    #[serde(default = "yes")]
    pub accept_static_evidence: bool,
}

fn yes() -> bool {
    true
}

fn in_any_case<'de, D: Deserializer<'de>>(input: D) -> Result<OnConflict, D::Error> {
    OnConflict::deserialize(String::deserialize(input)?.to_lowercase().into_deserializer())
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            version: FormatVersion(1),
            max_evidence_age: None,
            on_conflict: OnConflict::Latest,
            accept_static_evidence: true,
        }
    }
}

impl Policy {
    /// Reads JSON or YAML.
    pub fn parse(text: &str) -> Result<Self, Vec<Fault>> {
        read_document(parse_document(text)?)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u32")]
#[schemars(extend("const" = 1))]
pub struct FormatVersion(u32);

impl TryFrom<u32> for FormatVersion {
    type Error = String;

    fn try_from(number: u32) -> Result<Self, String> {
        if number == 1 {
            Ok(Self(1))
        } else {
            Err(format!("must be 1; this release does not know version {number}"))
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OnConflict {
    /// The latest result counts.
    #[default]
    Latest,
    /// The pair is blocked until the failure is deleted.
    Block,
}

/// Whole hours or days: `12h`, `30d`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Age {
    hours: u32,
}

impl Age {
    pub fn duration(self) -> TimeDelta {
        TimeDelta::hours(self.hours.into())
    }
}

impl TryFrom<String> for Age {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (number, unit) =
            text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let hours_each = match unit.trim().to_lowercase().as_str() {
            "h" | "hour" | "hours" => 1,
            "d" | "day" | "days" => 24,
            "w" | "week" | "weeks" => 24 * 7,
            _ => 0,
        };
        let hours = number.parse::<u32>().ok().and_then(|number| number.checked_mul(hours_each));
        let age = hours.filter(|hours| *hours > 0).map(|hours| Self { hours });
        age.ok_or_else(|| format!("`{text}` is not an age such as `12h` or `30d`"))
    }
}

impl fmt::Display for Age {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.hours.is_multiple_of(24) {
            write!(f, "{}d", self.hours / 24)
        } else {
            write!(f, "{}h", self.hours)
        }
    }
}

impl From<Age> for String {
    fn from(age: Age) -> Self {
        age.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_age_has_one_stored_spelling() {
        let policy = Policy::parse("version: 1\nmax_evidence_age: 2 Weeks").unwrap();
        assert_eq!(policy.max_evidence_age.unwrap().to_string(), "14d");
    }

    #[test]
    fn a_choice_may_be_in_capitals() {
        let policy = Policy::parse("version: 1\non_conflict: BLOCK").unwrap();
        assert_eq!(policy.on_conflict, OnConflict::Block);
    }

    #[test]
    fn faults_name_the_setting() {
        let fault = |text| Policy::parse(text).unwrap_err()[0].to_string();
        assert_eq!(
            fault("version: 1\non_conflcit: block"),
            "on_conflcit: unknown key; did you mean `on_conflict`?"
        );
        assert!(fault("version: 2").starts_with("version: must be 1"));
        assert!(fault("version: 1\nmax_evidence_age: 0d").starts_with("max_evidence_age: `0d`"));
        assert!(fault("on_conflict: block").contains("version"));
    }
}

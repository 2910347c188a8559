use std::sync::LazyLock;

use serde_json::{Value, json};

use super::strings;

/// The types of JSON values. Integers are numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    String,
    Number,
    Boolean,
    Object,
    Array,
    Null,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::String, Self::Number, Self::Boolean, Self::Object, Self::Array, Self::Null];

    pub fn of(value: &Value) -> Self {
        match value {
            Value::String(_) => Self::String,
            Value::Number(_) => Self::Number,
            Value::Bool(_) => Self::Boolean,
            Value::Object(_) => Self::Object,
            Value::Array(_) => Self::Array,
            Value::Null => Self::Null,
        }
    }

    pub fn name(self) -> &'static str {
        ["string", "number", "boolean", "object", "array", "null"][self as usize]
    }

    /// The schema of all values of this kind.
    pub fn schema(self) -> &'static Value {
        static SCHEMAS: LazyLock<[Value; 6]> =
            LazyLock::new(|| Kind::ALL.map(|kind| json!({"type": kind.name()})));
        &SCHEMAS[self as usize]
    }

    pub fn is_named_by(self, schema: &Value) -> bool {
        let mut names = schema["type"].as_str().into_iter().chain(strings(&schema["type"]));
        names.any(|name| name == self.name() || (name == "integer" && self == Self::Number))
    }

    pub fn is_allowed_by(self, schema: &Value) -> bool {
        let is_among = |values: &[Value]| values.iter().any(|value| Self::of(value) == self);
        *schema != false
            && (schema["type"].is_null() || self.is_named_by(schema))
            && super::listed(schema).is_none_or(is_among)
    }

    /// Whether the schema has keywords that apply only to this kind.
    pub fn is_suggested_by(self, schema: &Value) -> bool {
        let keywords: &[&str] = match self {
            Self::String => &["pattern", "format", "minLength", "maxLength"],
            Self::Number => &["minimum", "maximum", "exclusiveMinimum", "multipleOf"],
            Self::Object => {
                &["properties", "required", "additionalProperties", "patternProperties"]
            }
            Self::Array => &["items", "prefixItems", "contains", "minItems"],
            Self::Boolean | Self::Null => &[],
        };
        keywords.iter().any(|keyword| schema.get(keyword).is_some())
    }
}

//! JSON as it was written. `serde_json::Value` rounds long numbers and sorts keys, which would give
//! two different contracts one digest and hand back a pact that its consumer did not publish.

mod difference;
mod read;
mod rounding;
mod write;

use std::borrow::Cow;

pub use difference::differing_paths;
pub use read::{MAX_DEPTH, syntax_fault};
pub use rounding::{Limits, Role, Rounded};

#[derive(Clone, Debug, PartialEq)]
pub enum Json<'a> {
    /// A number, `true`, `false` or `null`, in its original spelling.
    Literal(&'a str),
    String(Cow<'a, str>),
    Array(Vec<Json<'a>>),
    Object(Vec<(Cow<'a, str>, Json<'a>)>),
}

impl<'a> Json<'a> {
    /// An object's member. As in other parsers, the last of a repeated key counts.
    pub fn get(&self, key: &str) -> Option<&Json<'a>> {
        let Self::Object(members) = self else { return None };
        let (_, value) = members.iter().rfind(|(name, _)| name == key)?;
        Some(value).filter(|value| **value != Self::Literal("null"))
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    /// Drops an object's member.
    pub fn remove(&mut self, key: &str) {
        if let Self::Object(members) = self {
            members.retain(|(name, _)| name != key);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::Value;

    use super::*;

    fn canonical(text: &str) -> String {
        Json::parse(text).unwrap().canonical()
    }

    #[test]
    fn long_numbers_keep_every_digit() {
        assert_ne!(
            canonical("[123456789012345678901234]"),
            canonical("[123456789012345678901235]")
        );
        assert_ne!(canonical("0.10000000000000000001"), canonical("0.1"));
    }

    #[test]
    fn spelling_is_not_content_but_being_a_decimal_is() {
        assert_eq!(canonical(r#"{"b": "\u00e9", "a": 1.50}"#), r#"{"a":1.5,"b":"é"}"#);
        assert_eq!(canonical("[10.00, 10, 1.0e10]"), "[10.0,10,1.0e10]");
    }

    #[test]
    fn faults_name_the_line_and_column() {
        assert_eq!(Json::parse("{\n  \"a\": ,\n}").unwrap_err().place, "line 2, column 8");
        assert!(Json::parse(&"[".repeat(100_000)).unwrap_err().cause.contains("nested"));
    }

    fn values() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            any::<f64>().prop_map(Value::from),
            "(?s).{0,6}".prop_map(Value::from),
        ];
        leaf.prop_recursive(4, 40, 5, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
                prop::collection::vec(("(?s).{0,3}", inner), 0..5).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn reading_and_writing_agree_with_serde_json(value in values()) {
            let pretty = format!("{value:#}");
            let json = Json::parse(&pretty).unwrap();
            prop_assert_eq!(json.compact(), value.to_string());
            prop_assert_eq!(json.canonical(), value.to_string());
        }

        #[test]
        fn paths_differ_exactly_when_values_do(a in values(), b in values()) {
            let (a, b) = (a.to_string(), b.to_string());
            let paths = differing_paths(&Json::parse(&a).unwrap(), &Json::parse(&b).unwrap());
            prop_assert_eq!(paths.is_empty(), a == b);
        }
    }
}

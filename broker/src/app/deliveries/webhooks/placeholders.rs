//! `${pactbroker.NAME}` and `${secret.NAME}`, and how their values are escaped.

use std::iter;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const RESERVED_IN_PATH: &AsciiSet = &RESERVED.remove(b'/');

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placeholder<'a> {
    Parameter(&'a str),
    Secret(&'a str),
}

/// Where a value lands.
#[derive(Clone, Copy, PartialEq)]
pub enum Escape {
    Text,
    Url,
    /// As `Url`, but slashes stay.
    Path,
    Header,
    Json,
    Xml,
}

impl Escape {
    pub const ALL: [Self; 6] =
        [Self::Text, Self::Url, Self::Path, Self::Header, Self::Json, Self::Xml];

    pub fn apply(self, value: &str) -> String {
        match self {
            Self::Text => value.to_owned(),
            Self::Url => utf8_percent_encode(value, RESERVED).to_string(),
            Self::Path => utf8_percent_encode(value, RESERVED_IN_PATH).to_string(),
            Self::Header => value.replace(char::is_control, " "),
            Self::Json => {
                let quoted = Value::from(value).to_string();
                quoted[1..quoted.len() - 1].to_owned()
            }
            Self::Xml => {
                let entities = [
                    ('&', "&amp;"),
                    ('<', "&lt;"),
                    ('>', "&gt;"),
                    ('"', "&quot;"),
                    ('\'', "&#39;"),
                ];
                entities.iter().fold(value.to_owned(), |text, (c, entity)| text.replace(*c, entity))
            }
        }
    }
}

/// The text before the first placeholder, the placeholder, and the text after it. Any other
/// `${...}` is left for the receiver.
fn split(text: &str) -> Option<(&str, Placeholder<'_>, &str)> {
    text.match_indices("${").find_map(|(start, _)| {
        let rest = &text[start + 2..];
        let end = rest.find(['}', '$'])?;
        let after = rest[end..].strip_prefix('}')?;
        let placeholder = match rest[..end].split_once('.')? {
            ("pactbroker", name) => Placeholder::Parameter(name),
            // PactFlow's word for secrets.
            ("secret" | "user", name) => Placeholder::Secret(name),
            _ => return None,
        };
        Some((&text[..start], placeholder, after))
    })
}

pub fn all(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    iter::successors(split(text), |(_, _, after)| split(after)).map(|(_, found, _)| found)
}

pub fn names_a_secret(text: &str) -> bool {
    all(text).any(|found| matches!(found, Placeholder::Secret(_)))
}

/// One pass: a value that looks like a placeholder stays as it is.
pub fn fill(mut text: &str, value: impl Fn(Placeholder) -> String) -> String {
    let mut filled = String::new();
    while let Some((before, placeholder, after)) = split(text) {
        filled.extend([before, &value(placeholder)]);
        text = after;
    }
    filled + text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;
    use url::Url;

    use super::*;

    #[test]
    fn only_our_placeholders_are_filled_and_only_once() {
        let filled = fill("${HOME} ${a.b} $${pactbroker.x}} ${secret.", |_| "${secret.y}".into());
        assert_eq!(filled, "${HOME} ${a.b} $${secret.y}} ${secret.");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_value_arrives_whole(value in "(?s).*") {
            let text = fill(r#"{"a": "${pactbroker.x}"}"#, |_| Escape::Json.apply(&value));
            prop_assert_eq!(text.parse::<Value>().unwrap(), json!({"a": value}));
            let url = fill("https://example.com/?a=${pactbroker.x}", |_| Escape::Url.apply(&value));
            let pairs = Vec::from_iter(Url::parse(&url).unwrap().query_pairs().into_owned());
            prop_assert_eq!(pairs, [("a".to_owned(), value)]);
        }
    }
}

//! Query strings in Rack's syntax, which is what Pact clients write.

use serde_json::{Map, Value};
use url::form_urlencoded;

/// Reads `a=1` as text, `a[]=1` as a list, and `a[][key]=1` as a list of objects, in which a key
/// that the last object has already starts the next.
pub fn parse(query: &str) -> Map<String, Value> {
    let mut parameters = Map::new();
    for (key, value) in form_urlencoded::parse(query.as_bytes()) {
        let value = Value::from(value);
        let Some((name, rest)) = key.split_once("[]") else {
            parameters.insert(key.into_owned(), value);
            continue;
        };
        let entry = parameters.entry(name).or_insert(Value::Null);
        let mut items = if let Value::Array(items) = entry.take() { items } else { Vec::new() };
        let member = rest.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        match (member, items.last_mut()) {
            (None, _) => items.push(value),
            (Some(member), Some(Value::Object(last))) if !last.contains_key(member) => {
                last.insert(member.to_owned(), value);
            }
            (Some(member), _) => items.push(Value::from_iter([(member, value)])),
        }
        *entry = Value::Array(items);
    }
    parameters
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_repeated_key_starts_the_next_object() {
        assert_eq!(
            Value::from(parse("q[][a]=1&q%5B%5D%5Bb%5D=x+y&q[][a]=2&s[]=&s[]=t&limit=5&")),
            json!({"q": [{"a": "1", "b": "x y"}, {"a": "2"}], "s": ["", "t"], "limit": "5"})
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_names_and_versions_come_back(selectors in prop::collection::vec((".*", ".*"), 1..5)) {
            let mut query = form_urlencoded::Serializer::new(String::new());
            for (name, version) in &selectors {
                query.append_pair("q[][name]", name).append_pair("q[][version]", version);
            }
            let expected = selectors.iter().map(|(name, version)| json!({"name": name, "version": version}));
            prop_assert_eq!(&parse(&query.finish())["q"], &Value::from_iter(expected));
        }
    }
}

//! YAML text as a JSON value.

use serde_json::Value;

use crate::Fault;

/// With aliases written out.
const MAX_NODES: usize = 10_000_000;
pub(crate) const TOO_LONG: &str =
    "this integer does not fit in 64 bits and would be rounded; quote it";
const NO_BREAK_SPACE: char = '\u{a0}';

/// Each level of nesting takes many times the stack that it does in JSON.
pub fn parse(text: &str, max_depth: usize) -> Result<Value, Fault> {
    if text.trim().is_empty() {
        return Err(Fault::new("", "this is empty"));
    }
    if ["//", "/*"].iter().any(|comment| text.trim_start().starts_with(comment)) {
        return Err(Fault::new("line 1", "JSON has no comments, and YAML's start with `#`"));
    }
    let read = read(text, max_depth);
    // Text from a web page has these for spaces, and they move a key to another level unseen.
    if text.contains(NO_BREAK_SPACE)
        && read.as_ref().ok().is_none_or(has_indented_key)
        && let Some(index) = text.lines().position(has_no_break_layout)
    {
        let cause = "this has a no-break space (U+00A0) where YAML needs a plain one";
        return Err(Fault::new(format!("line {}", index + 1), cause));
    }
    read
}

fn has_no_break_layout(line: &str) -> bool {
    line.trim_start_matches([' ', '-']).starts_with(NO_BREAK_SPACE) || line.contains(":\u{a0}")
}

fn has_indented_key(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_indented_key),
        Value::Object(members) => {
            members.iter().any(|(key, it)| key.starts_with(NO_BREAK_SPACE) || has_indented_key(it))
        }
        _ => false,
    }
}

fn read(text: &str, max_depth: usize) -> Result<Value, Fault> {
    let options = serde_saphyr::options! {
        // `no` is Norway, and `007` is not seven.
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        with_snippet: false,
        budget: serde_saphyr::budget! {
            // One anchor for the headers of every interaction is ordinary here.
            enforce_alias_anchor_ratio: false,
            max_aliases: MAX_NODES,
            max_merge_keys: MAX_NODES,
            max_depth: max_depth,
            max_nodes: MAX_NODES,
            max_events: 2 * MAX_NODES,
        },
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let place =
            error.location().map(|at| format!("line {}, column {}", at.line(), at.column()));
        let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let cause = match message.split(" at line ").next().unwrap_or_default() {
            "JSON number out of range" => TOO_LONG.to_owned(),
            cause => format!("this is not valid YAML: {cause}"),
        };
        Fault::new(place.unwrap_or_default(), cause)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_refusal_names_the_cause_that_cannot_be_seen() {
        for (text, start) in [
            (" \n", "this is empty"),
            ("// Carts\n{\n  \"a\": 1\n}", "line 1: JSON has no comments"),
            ("a:\u{a0}1\nb: 2", "line 1: this has a no-break space"),
            ("a:\n\u{a0}\u{a0}required: true", "line 2: this has a no-break space"),
        ] {
            assert!(parse(text, 9).unwrap_err().to_string().starts_with(start), "{text:?}");
        }
        assert_eq!(parse("a: |-\n  \u{a0}b:\u{a0}c", 9), Ok(json!({"a": "\u{a0}b:\u{a0}c"})));
    }

    #[test]
    fn every_item_of_a_long_list_may_merge_an_anchor() {
        let text = format!("- &usual {{a: 1}}\n{}", "- <<: *usual\n".repeat(10_001));
        assert_eq!(parse(&text, 9).unwrap()[10_001], json!({"a": 1}));
    }
}

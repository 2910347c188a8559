use std::{borrow::Cow, sync::LazyLock};

use contract_model::{
    Fault,
    json::{MAX_DEPTH, syntax_fault},
};
use regex::{Captures, Regex};
use serde_json::Value;

const MAX_BYTES: usize = 64 << 20;
/// With aliases written out.
const MAX_YAML_NODES: usize = 10_000_000;

/// Unlike a fixture set, a document is often generated, and may be large or have rounded bounds.
pub fn parse(text: &str) -> Result<Value, Fault> {
    if text.len() > MAX_BYTES {
        return Err(Fault::new("", format!("this is larger than {} MiB", MAX_BYTES >> 20)));
    }
    if text.contains('\0') {
        return Err(Fault::new("", "this is not text: it holds a NUL character"));
    }
    let text = text.trim_start_matches('\u{feff}');
    if text.trim_start().starts_with('{') {
        return serde_json::from_str(text).map_err(|error| syntax_fault(&error));
    }
    let budget = serde_saphyr::budget! {
        enforce_alias_anchor_ratio: false,
        max_depth: MAX_DEPTH,
        max_nodes: MAX_YAML_NODES,
        max_events: 2 * MAX_YAML_NODES,
    };
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        with_snippet: false,
        budget: budget,
    };
    serde_saphyr::from_str_with_options(&with_long_integers_as_floats(text), options).map_err(
        |error| {
            let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            let (cause, place) = message.split_once(" at line ").unwrap_or((&message, ""));
            let place = if place.is_empty() { String::new() } else { format!("line {place}") };
            Fault::new(place, format!("this is not valid YAML: {cause}"))
        },
    )
}

/// JavaScript writes the least 64-bit integer as `-9223372036854776000`, which is none.
fn with_long_integers_as_floats(yaml: &str) -> Cow<'_, str> {
    static LONG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(: +)(-?[0-9]{19,})([\s,}]|$)").expect("it is valid"));
    LONG.replace_all(yaml, |found: &Captures| {
        let fits = found[2].parse::<i64>().is_ok() || found[2].parse::<u64>().is_ok();
        format!("{}{}{}{}", &found[1], &found[2], if fits { "" } else { ".0" }, &found[3])
    })
}

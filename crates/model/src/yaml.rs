//! YAML text as a JSON value.

use serde_json::Value;

use crate::{Fault, json::MAX_DEPTH};

/// With aliases written out.
const MAX_NODES: usize = 10_000_000;
pub(crate) const TOO_LONG: &str =
    "this integer does not fit in 64 bits and would be rounded; quote it";

pub fn parse(text: &str) -> Result<Value, Fault> {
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
            max_depth: MAX_DEPTH,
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

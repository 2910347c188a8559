use std::{borrow::Cow, sync::LazyLock};

use contract_model::{
    Fault,
    json::{Limits, MAX_DEPTH, Role, Rounded, syntax_fault},
    yaml,
};
use regex::{Captures, Regex};
use serde_json::Value;

const MAX_BYTES: usize = 64 << 20;

/// Unlike a fixture set, a document is often generated, and may be large or have rounded bounds.
pub fn parse(text: &str) -> Result<(Value, Limits), Fault> {
    if text.len() > MAX_BYTES {
        return Err(Fault::new("", format!("this is larger than {} MiB", MAX_BYTES >> 20)));
    }
    if text.contains('\0') {
        return Err(Fault::new("", "this is not text: it holds a NUL character"));
    }
    let text = text.trim_start_matches('\u{feff}');
    let root = match text.trim_start().starts_with('{') {
        true => serde_json::from_str(text).map_err(|error| syntax_fault(&error))?,
        false => yaml::parse(&with_long_integers_as_floats(text), MAX_DEPTH)?,
    };
    let rounded = Rounded::in_text(text);
    rounded.refuse(&root, |role| role == Role::Listed).map_err(|mut faults| faults.remove(0))?;
    let limits = rounded.limits(&root);
    Ok((root, limits))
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

use itertools::Itertools;
use serde_json::Value;

use crate::{
    Fault,
    json::{Json, syntax_fault},
};

/// JSON in which no key is repeated: a second `status` would otherwise undo the first in silence.
pub(super) fn parse(text: &str) -> Result<Value, Vec<Fault>> {
    let mut faults = Vec::new();
    find_repeats(&Json::parse(text).map_err(|fault| vec![fault])?, "", &mut faults);
    let value = serde_json::from_str(text).map_err(|error| vec![syntax_fault(&error)])?;
    if faults.is_empty() { Ok(value) } else { Err(faults) }
}

pub(super) fn place_of(parent: &str, key: &str) -> String {
    if parent.is_empty() { key.to_owned() } else { format!("{parent}.{key}") }
}

fn find_repeats(json: &Json, place: &str, faults: &mut Vec<Fault>) {
    match json {
        Json::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                find_repeats(item, &format!("{place}[{index}]"), faults);
            }
        }
        Json::Object(members) => {
            let repeated = members.iter().map(|(key, _)| key).duplicates();
            faults.extend(
                repeated.map(|key| Fault::new(place_of(place, key), "this key is given twice")),
            );
            for (key, value) in members {
                find_repeats(value, &place_of(place, key), faults);
            }
        }
        _ => {}
    }
}

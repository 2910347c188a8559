use serde_json::{Value, json};

use super::{fields::Fields, lifecycle};
use crate::{
    Fault,
    registry::{Downgrade, Example, Schema, Status, Step, Validate},
    schema::SchemaName,
    text::did_you_mean,
};

/// The keyword under which a schema file says all that is not JSON Schema.
const EXTENSION: &str = "x-registry";

const STATUSES: [Status; 3] = [Status::Active, Status::Deprecated, Status::Retired];
const OPERATIONS: [&str; 8] = ["move", "copy", "remove", "set", "default", "map", "keep", "each"];
/// Keys that a validator would ignore in silence if they stood outside the extension.
const STRAYS: [&str; 8] = [
    "status",
    "introduced_at",
    "deprecated_at",
    "sunset",
    "successor",
    "downgrades",
    "fallback_text",
    "essential",
];

pub(super) fn read<V: Validate>(
    name: &SchemaName,
    mut content: Value,
) -> Result<Schema, Vec<Fault>> {
    if !content.is_object() && !content.is_boolean() {
        return Err(vec![Fault::new("", "a JSON Schema is an object")]);
    }
    let extension = content.as_object_mut().and_then(|keywords| keywords.remove(EXTENSION));
    let keywords = content.as_object().into_iter().flat_map(|keywords| keywords.keys());
    let mut faults = Vec::from_iter(keywords.filter_map(|keyword| misplaced(keyword)));
    content.as_object_mut().into_iter().for_each(|it| it.retain(|key, _| misplaced(key).is_none()));
    faults.extend(V::misspellings(&content));
    let schema = Fields::read(extension.unwrap_or(json!({})), EXTENSION, |fields| {
        Some(Schema {
            content,
            lifecycle: lifecycle::read(fields, &STATUSES),
            downgrades: fields.list("downgrades", |item, place| downgrade(name, item, place)),
            fallback_text: fields.optional("fallback_text"),
            essential: fields.optional("essential").unwrap_or(false),
            unsupported_message: fields.optional("unsupported_message"),
        })
    });
    schema.map_err(|more| faults.extend(more)).ok().filter(|_| faults.is_empty()).ok_or(faults)
}

fn misplaced(keyword: &str) -> Option<Fault> {
    if STRAYS.contains(&keyword) {
        return Some(Fault::new(keyword, format!("this belongs under `{EXTENSION}`")));
    }
    let is_near = strsim::osa_distance(&keyword.to_lowercase(), EXTENSION) <= 2;
    is_near.then(|| Fault::new(keyword, format!("unknown key; did you mean `{EXTENSION}`?")))
}

fn downgrade(from: &SchemaName, item: Value, place: &str) -> Result<Downgrade, Vec<Fault>> {
    Fields::read(item, place, |fields| {
        let to = fields.require("to").text("to", |text| match text.parse::<SchemaName>()? {
            to if to.family() == from.family() && to < *from => Ok(to),
            to => Err(format!("`{to}` is not an older version of `{from}`")),
        });
        let steps = fields.list("steps", step);
        let mut written = 0;
        let examples = fields.list("examples", |item, place| {
            written += 1;
            Fields::read(item, place, |fields| {
                let (before, after) = (fields.exact("before"), fields.optional("after"));
                Some(Example { before: before?, after })
            })
        });
        if written == 0 {
            fields.fault("examples", "a downgrade needs at least one example to be checked on");
        }
        Some(Downgrade { to: to?, steps, examples })
    })
}

fn step(item: Value, place: &str) -> Result<Step, Vec<Fault>> {
    Fields::read(item, place, |fields| {
        let operation = fields.require("op").text("op", |text| {
            OPERATIONS.into_iter().find(|known| known.eq_ignore_ascii_case(text)).ok_or_else(|| {
                let hint = did_you_mean(text, OPERATIONS);
                format!("`{text}` is not one of {}{hint}", OPERATIONS.join(", "))
            })
        });
        let Some(operation) = operation else {
            fields.skip_rest();
            return None;
        };
        let path = match operation {
            "keep" => Some(fields.optional("path").unwrap_or_default()),
            _ => fields.exact("path"),
        };
        Some(match operation {
            "move" => Step::Move { from: fields.exact("from")?, path: path? },
            "copy" => Step::Copy { from: fields.exact("from")?, path: path? },
            "remove" => Step::Remove { path: path? },
            "set" => Step::Set { value: fields.exact("value")?, path: path? },
            "default" => Step::Default { value: fields.exact("value")?, path: path? },
            "map" => Step::Map { values: fields.exact("values")?, path: path? },
            "keep" => Step::Keep { keys: fields.exact("keys")?, path: path? },
            _ => Step::Each { steps: fields.require("steps").list("steps", step), path: path? },
        })
    })
}

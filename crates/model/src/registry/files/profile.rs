use serde_json::Value;

use super::{fields::Fields, lifecycle};
use crate::{
    Fault, name,
    registry::{ClientVersion, Profile, Status, TEXT_ONLY, WEB},
    schema::SchemaName,
};

const MAX_LENGTH: usize = 128;
const STATUSES: [Status; 4] =
    [Status::Pending, Status::Active, Status::Deprecated, Status::Retired];

pub(super) fn read(file_name: &str, json: Value) -> Result<Profile, Vec<Fault>> {
    Fields::read(json, "", |fields| {
        fields.optional::<String>("$schema");
        let name = read_name(fields, file_name);
        let provider = fields
            .require("provider")
            .text("provider", |text| name::check(text).map(|()| text.to_owned()));
        let surface = fields.require("surface").text("surface", word);
        let platform =
            fields.require("platform").text("platform", |text| word(&text.to_lowercase()));
        let min_version = read_minimum(fields, platform.as_deref());
        let capabilities = fields.require("capabilities").list("capabilities", capability);
        let description = fields.optional("description");
        let lifecycle = lifecycle::read(fields, &STATUSES);
        Some(Profile {
            name: name?,
            provider: provider?,
            surface: surface?,
            platform: platform?,
            min_version,
            capabilities: capabilities.into_iter().collect(),
            description,
            lifecycle,
            candidate: None,
        })
    })
}

fn read_name(fields: &mut Fields, file_name: &str) -> Option<String> {
    let name = match fields.optional::<String>("name") {
        Some(name) if name.trim() != file_name => {
            Err(format!("this is `{name}`, but the file is named `{file_name}`"))
        }
        _ if file_name.eq_ignore_ascii_case(TEXT_ONLY) => Err(format!("`{TEXT_ONLY}` is built in")),
        _ => word(file_name),
    };
    name.map_err(|cause| fields.fault("name", cause)).ok()
}

fn read_minimum(fields: &mut Fields, platform: Option<&str>) -> Option<ClientVersion> {
    let minimum = match (fields.optional("min_version"), platform) {
        (Some(_), Some(WEB)) => {
            Err("a web profile has no minimum, as the newest one is used".into())
        }
        (None, Some(WEB) | None) => return None,
        (None, Some(_)) => Err("this is required on every platform but `web`".into()),
        (Some(Value::String(text)), _) => ClientVersion::minimum(&text),
        (Some(_), _) => Err("write this in quotes: as numbers, 5.1 and 5.10 are the same".into()),
    };
    minimum.map_err(|cause| fields.fault("min_version", cause)).ok()
}

fn capability(item: Value, place: &str) -> Result<SchemaName, Vec<Fault>> {
    let text = item.as_str().map_or_else(|| item.to_string(), |text| text.trim().to_owned());
    text.parse().map_err(|cause| vec![Fault::new(place, cause)])
}

/// These names travel in headers and URLs.
fn word(text: &str) -> Result<String, String> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let is_trimmed = !text.is_empty() && text.trim_matches(['.', '_', '-']) == text;
    if is_trimmed && text.len() <= MAX_LENGTH && text.chars().all(is_allowed) {
        Ok(text.to_owned())
    } else {
        Err(format!(
            "`{text}` must be up to {MAX_LENGTH} letters and digits, with `.`, `-` or `_` between"
        ))
    }
}

use super::{date, fields::Fields};
use crate::{
    registry::{Lifecycle, Status},
    text::did_you_mean,
};

/// The keys that schemas and profiles share.
pub(super) fn read(fields: &mut Fields, allowed: &[Status]) -> Lifecycle {
    let is_stated = fields.has("status");
    let status = fields.text("status", |text| parse_status(text, allowed));
    let lifecycle = Lifecycle {
        status: status.unwrap_or_default(),
        introduced_at: fields.text("introduced_at", date::parse),
        deprecated_at: fields.text("deprecated_at", date::parse),
        sunset: fields.text("sunset", date::parse),
        retired_at: fields.text("retired_at", date::parse),
        successor: fields.optional::<String>("successor").map(|name| name.trim().to_owned()),
        reason: fields.optional("reason"),
    };
    if is_stated && status.is_none() {
        return lifecycle;
    }
    let dates = [
        ("introduced_at", lifecycle.introduced_at, Status::Pending),
        ("deprecated_at", lifecycle.deprecated_at, Status::Deprecated),
        ("sunset", lifecycle.sunset, Status::Deprecated),
        ("retired_at", lifecycle.retired_at, Status::Retired),
    ];
    let mut previous = None;
    for (key, date, status) in dates {
        let Some(date) = date else { continue };
        if lifecycle.status < status {
            fields.fault(key, format!("this needs `\"status\": \"{status}\"`"));
        } else if let Some((other, _)) = previous.filter(|(_, earlier)| date < *earlier) {
            fields.fault(key, format!("{date} is before `{other}`"));
        }
        // What nobody needs may be retired before its sunset.
        if key != "sunset" {
            previous = Some((key, date));
        }
    }
    lifecycle
}

fn parse_status(text: &str, allowed: &[Status]) -> Result<Status, String> {
    let found = allowed.iter().find(|status| status.as_str().eq_ignore_ascii_case(text));
    found.copied().ok_or_else(|| {
        let words = Vec::from_iter(allowed.iter().map(|status| status.as_str()));
        format!("`{text}` is not one of {}{}", words.join(", "), did_you_mean(text, words.clone()))
    })
}

//! Reading JSON as it was written: in its order, and with its numbers unrounded.

use contract_model::json::Json;
use itertools::Itertools;

/// Longer values are cut off. The whole document is always one link away.
const LONGEST: usize = 20_000;

pub fn items<'a>(json: Option<&'a Json<'a>>) -> &'a [Json<'a>] {
    match json {
        Some(Json::Array(items)) => items,
        other => other.map(std::slice::from_ref).unwrap_or_default(),
    }
}

pub fn members<'a>(json: &'a Json<'a>) -> impl Iterator<Item = (&'a str, &'a Json<'a>)> {
    let members = if let Json::Object(members) = json { members.as_slice() } else { &[] };
    members.iter().map(|(key, value)| (key.as_ref(), value))
}

/// Text without its quotes, and anything else on one line.
pub fn plain(json: &Json) -> String {
    clip(json.as_str().map_or_else(|| json.compact(), str::to_owned))
}

pub fn pretty(json: &Json) -> String {
    clip(indented(json, ""))
}

fn indented(json: &Json, margin: &str) -> String {
    let inner = format!("{margin}  ");
    let (brackets, lines) = match json {
        Json::Array(items)
            if items.iter().any(|it| matches!(it, Json::Array(_) | Json::Object(_))) =>
        {
            (['[', ']'], items.iter().map(|item| indented(item, &inner)).collect_vec())
        }
        Json::Array(items) => return format!("[{}]", items.iter().map(Json::compact).join(", ")),
        Json::Object(members) if !members.is_empty() => {
            let line = |(key, value): &(_, _)| {
                format!(
                    "{}: {}",
                    Json::String(Clone::clone(key)).compact(),
                    indented(value, &inner)
                )
            };
            (['{', '}'], members.iter().map(line).collect())
        }
        _ => return json.compact(),
    };
    format!(
        "{}\n{inner}{}\n{margin}{}",
        brackets[0],
        lines.join(&format!(",\n{inner}")),
        brackets[1]
    )
}

pub fn clip(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(LONGEST) {
        text.truncate(end);
        text.push_str("… (cut off)");
    }
    text
}

/// A Pact 4 body is wrapped, with its type and encoding.
pub fn unwrapped<'a>(body: &'a Json<'a>) -> &'a Json<'a> {
    let is_wrapper = body.get("contentType").is_some() && body.get("encoded").is_some();
    body.get("content").filter(|_| is_wrapper).unwrap_or(body)
}

/// Takes `$.items[0].id`, `$['a b']` or `/items/0/id`.
pub fn at<'a>(json: &'a Json<'a>, path: &str) -> Option<&'a Json<'a>> {
    let mut steps =
        path.trim_start_matches('$').split(['.', '/', '[', ']']).filter(|it| !it.is_empty());
    steps.try_fold(json, |json, step| match json {
        Json::Array(items) => items.get(step.parse::<usize>().ok()?),
        _ => json.get(step.trim_matches(['\'', '"'])),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = r#"{"z":[{"a b":12345678901234567890123}],"a":[1.50,"x"],"e":{}}"#;

    #[test]
    fn order_and_numbers_are_kept() {
        assert_eq!(
            pretty(&Json::parse(TEXT).unwrap()),
            "{\n  \"z\": [\n    {\n      \"a b\": 12345678901234567890123\n    }\n  ],\n  \"a\": [1.50, \"x\"],\n  \"e\": {}\n}"
        );
    }

    #[test]
    fn every_spelling_of_a_path_is_followed() {
        let json = Json::parse(TEXT).unwrap();
        for path in ["$.z[0]['a b']", "/z/0/a b"] {
            assert_eq!(at(&json, path).map(plain).unwrap(), "12345678901234567890123");
        }
        assert_eq!(at(&json, "$.z[1]"), None);
    }
}

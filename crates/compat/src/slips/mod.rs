//! What readers of schemas and pacts pass over in silence, so that less is checked than was meant.

use contract_model::Fault;
use serde_json::Value;

use crate::{
    bundle::keywords::{self, ANNOTATIONS, APPLICATORS, MAPS, subschemas},
    path,
    shape::members,
};

/// How many faults of one schema are listed. Finding each one's place takes a search.
const MAX_FAULTS: usize = 20;
/// The formats that the validator asserts.
const FORMATS: [&str; 19] = [
    "date",
    "date-time",
    "duration",
    "email",
    "hostname",
    "idn-email",
    "idn-hostname",
    "ipv4",
    "ipv6",
    "uri",
    "uri-reference",
    "uri-template",
    "uuid",
    "iri",
    "iri-reference",
    "json-pointer",
    "regex",
    "relative-json-pointer",
    "time",
];
/// Formats in their own right, which only look like slips.
const LOOKALIKES: [&str; 3] = ["cuid", "ulid", "urn"];
const OF_REQUEST: [&str; 7] =
    ["method", "path", "query", "headers", "body", "matchingRules", "generators"];
const OF_RESPONSE: [&str; 5] = ["status", "headers", "body", "matchingRules", "generators"];

/// The known word that an unknown one differs from by one slip, or in case and separators.
fn meant_by<'k>(typed: &str, known: impl Iterator<Item = &'k str> + Clone) -> Option<&'k str> {
    if known.clone().any(|word| word == typed) {
        return None;
    }
    let plain = |word: &str| word.replace(['_', '-', ' '], "").to_lowercase();
    let typed = plain(typed);
    let alike = known.filter(|word| plain(word).len().abs_diff(typed.len()) <= 1);
    let slips = alike.map(|word| (strsim::osa_distance(&typed, &plain(word)), word));
    slips.filter(|(slips, _)| *slips <= 1).min_by_key(|(slips, _)| *slips).map(|(_, word)| word)
}

fn format_meant_by(format: &Value) -> Option<&'static str> {
    meant_by(format.as_str().filter(|it| !LOOKALIKES.contains(it))?, FORMATS.into_iter())
}

/// Whether a member of a schema is a keyword, an annotation or an extension.
fn is_known(key: &str, value: &Value) -> bool {
    keywords::all().any(|keyword| keyword == key)
        || ANNOTATIONS.contains(&key)
        || key.starts_with("x-")
        // Draft 4's `$id`, unless it is a property that has strayed.
        || (key == "id" && value.is_string())
}

/// The unknown keys and misspelt formats of a schema that lies at `place`.
pub(crate) fn in_schema(root: &Value, place: &str) -> Vec<Fault> {
    let (mut found, mut unvisited) = (Vec::new(), vec![root]);
    while let Some(schema) = unvisited.pop().filter(|_| found.len() < MAX_FAULTS) {
        unvisited.extend(subschemas(schema));
        let causes = members(schema).filter_map(|(key, it)| Some((it, complaint(key, it)?)));
        found.extend(causes.take(MAX_FAULTS - found.len()));
    }
    let faults = found.into_iter().map(|(value, cause)| {
        let path = path::find(root, |it| std::ptr::eq(it, value)).expect("it lies in the root");
        Fault::new(format!("{place}{}", &path[1..]), cause)
    });
    faults.collect()
}

fn complaint(key: &str, value: &Value) -> Option<String> {
    if key == "format" {
        return format_meant_by(value).map(|it| format!("unknown format; did you mean `{it}`?"));
    }
    // Ordinary words are one slip away from the shortest: `id`, `note`.
    let suggestible = keywords::all().chain(ANNOTATIONS).filter(|word| word.len() > 3);
    (!is_known(key, value)).then(|| match meant_by(key, suggestible) {
        Some(keyword) => format!("unknown keyword; did you mean `{keyword}`?"),
        None => "unknown keyword, which would check nothing; a property belongs under \
                 `properties`, and a key of your own starts with `x-`"
            .to_owned(),
    })
}

/// Takes out the formats that [`in_schema`] would refuse. They assert nothing.
pub(crate) fn drop_misspelt_formats(schema: &mut Value) {
    let Value::Object(keywords) = schema else { return };
    keywords.retain(|keyword, value| keyword != "format" || format_meant_by(value).is_none());
    for (keyword, value) in keywords {
        match value {
            Value::Object(named) if MAPS.contains(&&**keyword) => {
                named.values_mut().for_each(drop_misspelt_formats);
            }
            _ if !APPLICATORS.contains(&&**keyword) => {}
            Value::Array(listed) => listed.iter_mut().for_each(drop_misspelt_formats),
            _ => drop_misspelt_formats(value),
        }
    }
}

/// Refuses a document of another kind, which as a schema would accept everything.
pub(crate) fn expect_schema(document: &Value) -> Result<(), Fault> {
    // An example may well have a `title` or a `description`, so those prove nothing.
    let has_keyword = keywords::all().any(|keyword| document.get(keyword).is_some());
    let why = if ["openapi", "swagger"].iter().any(|key| document.get(key).is_some()) {
        "it is an OpenAPI document"
    } else if !has_keyword && members(document).any(|(key, it)| key == "id" || !is_known(key, it)) {
        "it has no keyword such as `$schema`, `type` or `properties`"
    } else {
        return Ok(());
    };
    Err(Fault::new("", format!("this is not a JSON Schema: {why}")))
}

/// Names the first key of a pact's HTTP request or response that is one slip from a known one.
pub fn misspelt_in_interaction(interaction: &Value) -> Option<String> {
    let parts = [("request", &OF_REQUEST[..]), ("response", &OF_RESPONSE[..])];
    parts.into_iter().find_map(|(part, known)| {
        members(&interaction[part]).find_map(|(key, _)| {
            let meant = meant_by(key, known.iter().copied())?;
            Some(format!("`{part}.{key}` is unknown; did you mean `{meant}`?"))
        })
    })
}

#[cfg(test)]
mod tests;

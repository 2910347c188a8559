//! Which representation a body is in, and the value that it stands for.

use std::borrow::Cow;

use base64::{Engine, prelude::BASE64_STANDARD};
use itertools::Itertools;
use serde_json::Value;

use super::{best, conform::Conformance, parameters::Target};
use crate::{
    openapi::{
        Problem, Rule,
        exchange::{Body, Message, Pairs, form_pairs},
        media::MediaType,
        operation::{Operation, Representation},
    },
    shape::Catalog,
};

pub fn request(catalog: &Catalog, operation: &Operation, request: &Message) -> Vec<Problem> {
    let place = "request.body";
    let Some(body) = &request.body else {
        let missing = Rule::RequestBodyMissing.at(place, "the provider requires a body");
        return Vec::from_iter(operation.needs_body.then_some(missing));
    };
    if operation.body.is_empty() {
        return vec![Rule::RequestPartUndeclared.at(place, "the provider declares no body")];
    }
    let sent = request.content_type();
    let candidates =
        representations(&operation.body, sent.as_slice(), matches!(body, Body::Json(_)));
    let checked = candidates.into_iter().map(|declared| {
        let Some(schema) = &declared.schema else { return Vec::new() };
        match value(catalog, body, sent.as_ref().unwrap_or(&declared.media_type), schema) {
            Some(value) => Conformance::of_request(catalog, Rule::RequestBodyInvalid)
                .check(schema, &value, place),
            None => vec![unchecked(place)],
        }
    });
    best(checked).unwrap_or_else(|| vec![unknown_type("request", &operation.body)])
}

/// The declared representations that agree best with the wanted types. With none wanted, a JSON
/// body is in a JSON type.
pub fn representations<'d>(
    declared: &'d [Representation],
    wanted: &[MediaType],
    is_json: bool,
) -> Vec<&'d Representation> {
    let likeness = |it: &Representation| match wanted {
        [] => Some(0),
        _ => wanted.iter().filter_map(|wanted| wanted.likeness(&it.media_type)).max(),
    };
    let is_open = wanted.len() != 1 || wanted[0].is_range();
    let suits =
        |it: &Representation| it.media_type.is_range() || it.media_type.is_json() == is_json;
    let agreeing = declared.iter().filter(|it| likeness(it).is_some());
    agreeing.max_set_by_key(|it| (is_open && suits(it), likeness(it)))
}

pub fn unknown_type(part: &str, declared: &[Representation]) -> Problem {
    let declared = declared.iter().map(|it| &it.media_type).join(", ");
    Rule::ContentTypeUnknown
        .at(format!("{part}.header.content-type"), format!("the provider declares only {declared}"))
}

pub fn unchecked(place: &str) -> Problem {
    Rule::BodyUnchecked.at(place, "the body has no JSON form, so only its content type was checked")
}

/// None if the body has no JSON form.
pub fn value<'b>(
    catalog: &Catalog,
    body: &'b Body,
    media_type: &MediaType,
    schema: &Value,
) -> Option<Cow<'b, Value>> {
    let target = || Target::new(catalog, vec![schema]);
    Some(Cow::Owned(match body {
        Body::Json(value) => return Some(Cow::Borrowed(value)),
        Body::Fields(pairs) => target().form(pairs),
        Body::Text(text) if media_type.is(MediaType::FORM) => target().form(&form_pairs(text)),
        Body::Text(text) if media_type.is(MediaType::MULTIPART) => target().form(&multipart(text)?),
        Body::Text(text) if media_type.is_json() || media_type.is("text/plain") => {
            target().scalar(text)
        }
        Body::Text(_) | Body::Binary => return None,
    }))
}

/// The parts by their names. Pacts before v4 store a body with a file in it as Base64.
fn multipart(text: &str) -> Option<Pairs> {
    let decoded =
        BASE64_STANDARD.decode(text).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let text = decoded.as_deref().unwrap_or(text).replace("\r\n", "\n");
    let boundary = text.lines().find(|line| line.starts_with("--"))?;
    let parts = text.split(boundary).filter_map(|part| {
        let (head, content) = part.split_once("\n\n")?;
        let name = head.split([';', '\n']).find_map(|field| field.trim().strip_prefix("name="))?;
        Some((
            name.trim_matches('"').to_owned(),
            content.strip_suffix('\n').unwrap_or(content).to_owned(),
        ))
    });
    Some(parts.collect())
}

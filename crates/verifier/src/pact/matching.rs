//! The edge of pact_matching: its types, its mismatches, and its panics.

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
};

use bytes::Bytes;
use futures_util::FutureExt;
use pact_matching::Mismatch as Theirs;
use pact_models::{bodies::OptionalBody, content_types::ContentType, headers::parse_header};

use crate::{Mismatch, http::Content};

/// Some malformed pacts make the Pact libraries panic, which must not end the run.
pub fn without_panic<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|_| "the Pact library gave up on it".to_owned())
}

/// The library's functions are asynchronous only for the sake of plugins.
pub fn at_once<T>(call: impl Future<Output = T>) -> Result<T, String> {
    without_panic(|| call.now_or_never().expect("nothing waits without plugins"))
}

/// Only the headers that are defined as lists are split at commas, so a date stays whole.
pub fn headers(content: &Content) -> HashMap<String, Vec<String>> {
    let split =
        |name, lines: &[String]| lines.iter().flat_map(|it| parse_header(name, it)).collect();
    content.headers.iter().map(|(name, lines)| (name.clone(), split(name, lines))).collect()
}

pub fn body(content: &Content) -> OptionalBody {
    if content.body.is_empty() {
        return OptionalBody::Empty;
    }
    let content_type =
        content.header("content-type").and_then(|it| ContentType::parse(it.as_str()).ok());
    OptionalBody::Present(content.body.clone(), content_type, None)
}

/// Runs a match, and gives its mismatches in an order that is the same each time.
pub fn mismatches(matching: impl Future<Output = Vec<Theirs>>) -> Vec<Mismatch> {
    let mut mismatches = match at_once(matching) {
        Ok(found) => Vec::from_iter(found.into_iter().map(translate)),
        Err(cause) => vec![Mismatch::new("body", "", cause)],
    };
    let rank = |it: &Mismatch| (it.attribute != "status", it.attribute == "body");
    mismatches.sort_by(|a, b| (rank(a), &a.identifier).cmp(&(rank(b), &b.identifier)));
    mismatches.dedup();
    mismatches
}

fn translate(mismatch: Theirs) -> Mismatch {
    let text = |body: Option<Bytes>| {
        let body = body.unwrap_or_default();
        str::from_utf8(&body).map_or_else(|_| format!("({} bytes)", body.len()), str::to_owned)
    };
    match mismatch {
        Theirs::StatusMismatch { expected, actual, mismatch } => {
            Mismatch::new("status", "", mismatch).between(expected, actual)
        }
        Theirs::HeaderMismatch { key, expected, actual, mismatch } => {
            Mismatch::new("header", key, mismatch).between(expected, actual)
        }
        Theirs::MetadataMismatch { key, expected, actual, mismatch } => {
            Mismatch::new("metadata", key, mismatch).between(expected, actual)
        }
        Theirs::BodyTypeMismatch { expected, actual, mismatch, .. } => {
            Mismatch::new("body", "$", mismatch).between(expected, actual)
        }
        Theirs::BodyMismatch { path, expected, actual, mismatch } => {
            Mismatch::new("body", path, mismatch).between(text(expected), text(actual))
        }
        other => Mismatch::new("request", "", other.description()),
    }
}

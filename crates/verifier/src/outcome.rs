//! How a case ended. Whatever came from a provider or the settings is masked on its way in here.

use std::{fmt, time::Duration};

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use crate::{
    Settings,
    http::{Content, Exchange},
    secrets::{MASK, Secrets, is_sensitive, without_credentials},
};

const MAX_MISMATCHES: usize = 50;
const MAX_LINES: usize = 40;
const MAX_LINE_LENGTH: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    /// A `requires` was false, a tier is not advertised, or offline there is no example.
    Skipped,
    /// It needs something that this run lacks, such as a plugin.
    Unverified,
}

#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub mismatches: Vec<Mismatch>,
    /// The request and response that failed, as text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exchange: Option<String>,
    #[serde(rename = "skippedTier", skip_serializing_if = "Option::is_none")]
    pub skipped_tier: Option<SkippedTier>,
    /// The guards that were read, each with its clause and whether it was true.
    #[serde(skip)]
    pub guards: Vec<(String, bool)>,
    #[serde(skip)]
    pub time: Duration,
}

/// A capability tier that the provider does not advertise.
#[derive(Clone, Debug, Serialize)]
pub struct SkippedTier {
    pub name: String,
    /// Whether the consumer needs it.
    pub required: bool,
    /// The capabilities that are missing.
    pub lacks: Vec<String>,
}

impl fmt::Display for SkippedTier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let need = if self.required { "required" } else { "optional" };
        let (name, lacks) =
            (&self.name, self.lacks.iter().map(|it| format!("`{it}`")).join(" and "));
        write!(f, "the {need} tier `{name}` needs {lacks}, which the provider does not advertise")
    }
}

/// One way in which the provider differs from the contract, as the broker takes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Mismatch {
    /// `status`, `header`, `body`, `metadata`, `formula`, `state` or `request`; in a sequence also
    /// `message`, `transition`, `connection` or `capabilities`.
    pub attribute: &'static str,
    /// Which header, path or clause.
    pub identifier: String,
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
}

impl Mismatch {
    pub(crate) fn new(attribute: &'static str, at: impl ToString, cause: impl ToString) -> Self {
        let (identifier, description) = (at.to_string(), cause.to_string());
        Self { attribute, identifier, description, expected: None, actual: None }
    }

    pub(crate) fn between(self, expected: impl ToString, actual: impl ToString) -> Self {
        Self { expected: Some(expected.to_string()), actual: Some(actual.to_string()), ..self }
    }
}

impl Outcome {
    pub(crate) fn new(status: Status, reason: Option<String>) -> Self {
        let time = Duration::ZERO;
        Self {
            status,
            reason,
            mismatches: vec![],
            exchange: None,
            skipped_tier: None,
            guards: vec![],
            time,
        }
    }

    /// A pass if there is no mismatch. The last of the exchanges is the one to show.
    pub(crate) fn of(
        mismatches: Vec<Mismatch>,
        exchanges: &[Exchange],
        settings: &Settings,
    ) -> Self {
        let time = exchanges.iter().map(Exchange::time).sum();
        if mismatches.is_empty() {
            return Self { time, ..Self::new(Status::Passed, crate::chaos::unnoticed(exchanges)) };
        }
        let mask = Secrets::of(settings, exchanges).masker();
        // Cutting first could leave half of a secret, which would no longer be recognised.
        let safe = |text: &str| shortened(&mask(text));
        let reason = (mismatches.len() > MAX_MISMATCHES)
            .then(|| format!("the first {MAX_MISMATCHES} of {} mismatches", mismatches.len()));
        let mismatches = mismatches.iter().take(MAX_MISMATCHES).map(|mismatch| Mismatch {
            attribute: mismatch.attribute,
            identifier: safe(&mismatch.identifier),
            description: safe(&mismatch.description),
            expected: mismatch.expected.as_deref().map(|text| safe(&indented(text))),
            actual: mismatch.actual.as_deref().map(|text| safe(&indented(text))),
        });
        let exchange = exchanges.last().map(|exchange| {
            let Exchange { request, response } = exchange;
            let head = format!("{} {}", request.method, without_credentials(&request.url));
            let sent = ("> ", transcript(head, &request.content));
            let received = response.iter().map(|it| ("< ", transcript(it.status, &it.content)));
            let quote = |(mark, text): (&str, String)| {
                safe(&text).lines().map(|line| format!("{mark}{line}")).join("\n")
            };
            [sent].into_iter().chain(received).map(quote).join("\n")
        });
        Self {
            mismatches: mismatches.collect(),
            exchange,
            time,
            ..Self::new(Status::Failed, reason)
        }
    }

    /// Adds another part of the same case.
    pub(crate) fn also(&mut self, other: &Self) {
        if other.status == Status::Failed {
            self.status = Status::Failed;
            self.mismatches.extend(other.mismatches.iter().cloned());
        }
    }
}

fn transcript(head: impl ToString, content: &Content) -> String {
    let headers = content.headers.iter().map(|(name, lines)| {
        format!("{name}: {}", if is_sensitive(name) { MASK.to_owned() } else { lines.join(", ") })
    });
    let is_multipart = content.media_type().is_some_and(|kind| kind.starts_with("multipart/"));
    let body = match str::from_utf8(&content.body) {
        Ok(text) if !is_multipart => text.to_owned(),
        _ => format!("({} bytes)", content.body.len()),
    };
    [head.to_string()].into_iter().chain(headers).chain([body]).join("\n")
}

/// JSON on many lines, so that a diff can point at one.
fn indented(text: &str) -> String {
    match serde_json::from_str(text) {
        Ok(json @ (Value::Array(_) | Value::Object(_))) => format!("{json:#}"),
        _ => text.to_owned(),
    }
}

pub(crate) fn shortened(text: &str) -> String {
    let mut lines = text.lines().map(|line| match line.char_indices().nth(MAX_LINE_LENGTH) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    });
    let shown = lines.by_ref().take(MAX_LINES).join("\n");
    if lines.next().is_some() { shown + "\n…" } else { shown }
}

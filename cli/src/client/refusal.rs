//! Turns what went wrong with a call into a failure that a person can act on.

use std::collections::BTreeMap;

use contract_model::{Fault, text::root_cause};
use contract_verifier::without_credentials;
use itertools::Itertools;
use reqwest::{StatusCode, blocking::Response, header::LOCATION};
use serde::Deserialize;

use crate::failure::Failure;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Refusal {
    error: Option<String>,
    errors: Option<Errors>,
    faults: Vec<Fault>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Errors {
    List(Vec<String>),
    ByField(BTreeMap<String, Vec<String>>),
}

pub fn explain(response: Response) -> Failure {
    let status = response.status();
    if let Some(place) = response.headers().get(LOCATION).filter(|_| status.is_redirection()) {
        return Failure::Broker(format!(
            "the broker's URL redirects to {}\nhint: give --broker-base-url the final address",
            String::from_utf8_lossy(place.as_bytes())
        ));
    }
    let url = without_credentials(response.url());
    let refusal: Refusal = response.json().unwrap_or_default();
    let message = match (refusal.error, refusal.errors) {
        (Some(message), _) => message,
        (_, Some(Errors::List(messages))) => messages.join("\n"),
        (_, Some(Errors::ByField(fields))) => fields.values().flatten().join("\n"),
        _ => format!("the broker answered {status} for {url}"),
    };
    match status {
        StatusCode::CONFLICT | StatusCode::UNPROCESSABLE_ENTITY => Failure::Refused(message),
        StatusCode::UNAUTHORIZED => Failure::Broker(format!(
            "{message}\nhint: set PACT_BROKER_TOKEN, or PACT_BROKER_USERNAME and PACT_BROKER_PASSWORD"
        )),
        StatusCode::BAD_REQUEST if !refusal.faults.is_empty() => Failure::Input(refusal.faults),
        StatusCode::BAD_REQUEST | StatusCode::NOT_FOUND | StatusCode::PAYLOAD_TOO_LARGE => {
            Failure::Usage(message)
        }
        _ => Failure::Broker(message),
    }
}

pub fn unreachable(error: reqwest::Error) -> Failure {
    let place = error.url().map(|url| format!(" at {}", url.origin().ascii_serialization()));
    let cause = root_cause(&error.without_url());
    Failure::Broker(format!(
        "could not reach the broker{}: {cause}\n\
         hint: is `contract-broker` running there? --broker-base-url or PACT_BROKER_BASE_URL says where to look",
        place.unwrap_or_default()
    ))
}

//! Crashes, races and mangled input. `run`, beside this file, has the rest of the fault suite.

mod fuzzing;
mod kills;
mod mutation;
mod races;

use std::env;

use base64::prelude::*;
use serde_json::{Value, json};

use crate::support::{TestBroker, pact};

const PROVIDERS: [&str; 3] = ["carts", "stock", "prices"];

/// A number by which the environment makes a test longer.
fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().expect("a number"))
}

/// One version, with a new pact for each provider.
fn publication(consumer: &str, number: &str) -> Value {
    let contracts = PROVIDERS.map(|provider| {
        let pact = pact(consumer, provider, &[&format!("/{number}")]).to_string();
        json!({"providerName": provider, "content": BASE64_STANDARD.encode(pact)})
    });
    json!({
        "pacticipantName": consumer,
        "pacticipantVersionNumber": number,
        "branch": "main",
        "contracts": contracts,
    })
}

fn deployment_path(application: &str, number: &str) -> String {
    format!("/pacticipants/{application}/versions/{number}/deployed-versions/environment/test")
}

/// The numbers of an application's versions that are deployed in `test`.
fn deployed(broker: &TestBroker, application: &str) -> Vec<String> {
    let path = "/environments/test/deployed-versions/currently-deployed";
    let list = broker.get(&format!("{path}?pacticipant={application}")).ok();
    let records = list["_embedded"]["deployedVersions"].as_array().unwrap().iter();
    records.map(|it| it["_embedded"]["version"]["number"].as_str().unwrap().to_owned()).collect()
}

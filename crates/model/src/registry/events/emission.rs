use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Catalog, Event, Validate};
use crate::{registry::Status, schema::SchemaName};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EmissionReport {
    pub profile: String,
    /// How many events were looked at.
    pub events: usize,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// The event's position, from 0.
    pub index: usize,
    pub contract: String,
    pub problem: Problem,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Problem {
    Unknown,
    Deprecated,
    OutsideProfile,
    Invalid,
}

impl<V: Validate> Catalog<V> {
    /// Looks at the events that a server is about to send to a client with this profile.
    pub fn check_emission(
        &self,
        profile: &str,
        capabilities: &BTreeSet<SchemaName>,
        events: &[Event],
    ) -> EmissionReport {
        let mut findings = Vec::new();
        for (index, event) in events.iter().enumerate() {
            let Some(contract) = event.contract() else { continue };
            let mut report = |problem, message| {
                findings.push(Finding { index, contract: contract.clone(), problem, message });
            };
            let Some((name, schema)) = self.find(&contract) else {
                report(Problem::Unknown, format!("the registry has no schema `{contract}`"));
                continue;
            };
            if !capabilities.contains(name) {
                report(Problem::OutsideProfile, format!("`{profile}` lacks `{name}`"));
            }
            if schema.lifecycle.status >= Status::Deprecated {
                report(Problem::Deprecated, format!("`{name}` is {}", schema.lifecycle));
            }
            if let Err(cause) = event.data().and_then(|data| self.validate(name, &data)) {
                report(Problem::Invalid, format!("the data {cause}"));
            }
        }
        EmissionReport { profile: profile.to_owned(), events: events.len(), findings }
    }
}

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Assessment, Method, Outcome, State, Verdict};
use crate::{ContractKind, Digest};

/// One thing that the gate requires: a pass of this contract by this provider version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Pair {
    pub consumer: String,
    pub consumer_version: String,
    pub provider: String,
    /// Null if no version of the provider is where the consumer is going.
    pub provider_version: Option<String>,
    pub kind: ContractKind,
    pub digest: Digest,
    /// Whether the question said not to count it.
    pub ignored: bool,
    pub evidence: Assessment,
}

impl Pair {
    /// Why it says what it says. `target` is where the provider was looked for: `live in test`.
    pub fn reason(&self, target: &str) -> String {
        let Self { consumer, consumer_version, provider, evidence, .. } = self;
        let contract = format!("the {} of {consumer} {consumer_version}", self.kind.noun());
        let Some(version) = &self.provider_version else {
            return format!("No version of {provider} {target} has verified {contract}.");
        };
        let Some(run) = evidence.run else {
            return format!("{provider} {version} has not verified {contract}.");
        };
        let who = match run.method {
            Method::Live => format!("{provider} {version}"),
            Method::Static => format!("The OpenAPI document of {provider} {version}"),
        };
        let day = run.at.date_naive();
        match (run.outcome, evidence.state) {
            (Outcome::Failed, _) => format!("{who} fails {contract}."),
            (Outcome::Unreadable, _) => {
                format!("The result of {provider} {version} for {contract} is unreadable.")
            }
            (Outcome::Partial, _) => format!("{who} was checked against only part of {contract}."),
            (_, State::Unavailable) => {
                format!("{who} passed {contract} on {day}, which is in the future.")
            }
            (_, State::Stale) => {
                format!("{who} passed {contract} on {day}, too long ago for this environment.")
            }
            (_, State::OutsideScope) => {
                format!("{who} satisfies {contract}, but this environment needs a live run.")
            }
            _ if evidence.verdict == Verdict::No => {
                format!(
                    "{who} has both failed and passed {contract}, which this environment blocks."
                )
            }
            _ if evidence.contradicts.is_some() => {
                format!("{who} passes {contract}, though another run failed it.")
            }
            _ => format!("{who} passes {contract}."),
        }
    }
}

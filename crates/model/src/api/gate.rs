//! Questions to the gate, and its answers.

use std::fmt;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Notice;
use crate::{
    Digest,
    gate::{Action, Decision, Named, Pair, Tally, Verdict},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Ask {
    /// The versions that would go, together.
    pub versions: Vec<Subject>,
    /// Where to. Without it or `tag` or `mainBranch`, one version meets the latest of every other
    /// application, and several meet only each other.
    pub environment: Option<String>,
    /// Meet the latest versions with this tag.
    pub tag: Option<String>,
    /// Meet the heads of the main branches: can it be merged?
    #[serde(default)]
    pub main_branch: bool,
    /// Contracts with these do not count.
    #[serde(default)]
    pub ignore: Vec<Named>,
}

/// A version by number, or else the latest that meets every condition given.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Subject {
    pub application: String,
    pub version: Option<String>,
    pub branch: Option<String>,
    #[serde(default)]
    pub main_branch: bool,
    pub tag: Option<String>,
    /// The application instance that it would replace; versions on the others stay.
    pub instance: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Judgement {
    pub verdict: Verdict,
    pub summary: Summary,
    /// Warnings, and what stands against it besides the pairs.
    pub notices: Vec<Notice>,
    /// The versions that the question came to.
    pub versions: Vec<Named>,
    /// Those that block come first.
    pub pairs: Vec<Explained>,
}

/// The verdict as the Pact Broker gives it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    /// Null for unknown.
    pub deployable: Option<bool>,
    pub reason: String,
    #[serde(flatten)]
    pub tally: Tally,
    /// How many pairs did not count, if anything was to be ignored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Explained {
    pub pair: Pair,
    pub reason: String,
    /// What would turn it into a yes.
    pub advice: Vec<Advice>,
}

impl fmt::Display for Explained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)?;
        self.advice.iter().try_for_each(|Advice { text, command }| {
            write!(f, "\n  {text}")?;
            command.iter().try_for_each(|command| write!(f, "\n    {command}"))
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Advice {
    pub text: String,
    /// A command to run, quoted for a POSIX shell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

/// Freezes the answer to a question, and for a deployment or release also records that.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Decide {
    pub question: Ask,
    pub action: Action,
    /// Record the deployment or release only if the answer is yes.
    #[serde(default)]
    pub if_deployable: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Decided {
    #[serde(flatten)]
    pub judgement: Judgement,
    /// Whether the versions are now live.
    pub recorded: bool,
    pub decision: Decision,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DecisionSummary {
    pub id: Digest,
    pub at: DateTime<Utc>,
    pub action: Action,
    pub versions: Vec<Named>,
    pub environment: String,
    pub publisher: String,
    pub verdict: Verdict,
}

impl From<&Decision> for DecisionSummary {
    fn from(Decision { id, record, .. }: &Decision) -> Self {
        Self {
            id: *id,
            at: record.at,
            action: record.action,
            versions: record.versions.clone(),
            environment: record.environment.clone(),
            publisher: record.publisher.clone(),
            verdict: record.verdict,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    /// In order. The versions of one step must go together.
    pub steps: Vec<Vec<Named>>,
    /// The versions that no order makes safe, and those that wait for them.
    pub blocked: Vec<Named>,
    /// The pairs that block them.
    pub blockers: Vec<Explained>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewestQuery {
    pub application: String,
    pub environment: String,
    /// The application's main branch, unless given.
    pub branch: Option<String>,
    /// Look only at versions older than this one, for a rollback.
    pub before: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Newest {
    /// Null if none of those looked at can go.
    pub version: Option<String>,
    /// The newer versions that cannot.
    pub passed_over: Vec<String>,
    pub notices: Vec<Notice>,
}

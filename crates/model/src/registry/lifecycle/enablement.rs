use std::{collections::BTreeSet, fmt};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Status;
use crate::{Digest, registry::Profile, schema::SchemaName};

/// What the broker knows that bears on enabling one profile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    /// Each consumer's current fixture sets that name the profile and are for its provider.
    pub fixtures: Vec<FixtureEvidence>,
    /// The provider's versions that are live in an environment flagged `production`.
    pub production: Vec<LiveVersion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FixtureEvidence {
    pub consumer: String,
    pub digest: Digest,
    /// The [`Profile::revision`] that it pinned.
    pub revision: Digest,
    /// The contracts that it expects in responses to this profile.
    pub shows: BTreeSet<SchemaName>,
    /// Provider versions, by their latest result.
    pub passed: BTreeSet<String>,
    pub failed: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LiveVersion {
    pub version: String,
    pub environment: String,
}

/// Whether a new or widened profile can be enabled: it can when nothing is missing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Enablement {
    pub profile: String,
    pub missing: Vec<Missing>,
    /// The fixture sets that count. Once it is enabled, the gate requires them of the provider.
    pub fixtures: Vec<Digest>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "missing", rename_all = "snake_case")]
pub enum Missing {
    /// Its file says `pending`.
    Release,
    Fixture {
        capability: SchemaName,
    },
    Verification {
        provider: String,
        live: LiveVersion,
        consumer: String,
        failed: bool,
    },
}

impl Profile {
    /// Nothing for a profile that is not waiting.
    pub fn enablement(&self, evidence: &Evidence) -> Option<Enablement> {
        let candidate = self.candidate.as_ref()?;
        let revision = self.revision();
        // A fixture set for another revision was checked against other capabilities.
        let fixtures =
            Vec::from_iter(evidence.fixtures.iter().filter(|set| set.revision == revision));
        let mut missing =
            Vec::from_iter((candidate.status == Status::Pending).then_some(Missing::Release));
        for capability in candidate.capabilities.difference(&self.capabilities) {
            if !fixtures.iter().any(|set| set.shows.contains(capability)) {
                missing.push(Missing::Fixture { capability: capability.clone() });
            }
        }
        for (live, set) in itertools::iproduct!(&evidence.production, &fixtures) {
            let failed = set.failed.contains(&live.version);
            if failed || !set.passed.contains(&live.version) {
                let (provider, consumer) = (self.provider.clone(), set.consumer.clone());
                missing.push(Missing::Verification {
                    provider,
                    live: live.clone(),
                    consumer,
                    failed,
                });
            }
        }
        let fixtures = fixtures.iter().map(|set| set.digest).collect();
        Some(Enablement { profile: self.name.clone(), missing, fixtures })
    }

    pub(super) fn enable(&mut self) {
        if let Some(candidate) = self.candidate.take() {
            self.capabilities = candidate.capabilities;
            self.lifecycle.status = candidate.status;
        }
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Release => f.write_str("its file says `pending`; set its status to `active`"),
            Self::Fixture { capability } => {
                write!(f, "no fixture for this revision shows `{capability}` in a response")
            }
            Self::Verification { provider, live, consumer, failed } => {
                let LiveVersion { version, environment } = live;
                let outcome = if *failed { "failed" } else { "has not verified" };
                write!(
                    f,
                    "{provider} {version}, live in {environment}, {outcome} the fixtures of {consumer}"
                )
            }
        }
    }
}

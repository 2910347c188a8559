//! What the broker knows about the registry, besides the registry itself.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Digest,
    registry::{
        CANDIDATE_HEADER, Kind, Lifecycle, Missing, Observation, PLATFORM_HEADER, PinnedProfile,
        Transition, VERSION_HEADER,
    },
};

/// The life of one schema or profile.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
    #[serde(flatten)]
    pub lifecycle: Lifecycle,
    /// What a new or widened profile waits for.
    pub missing: Vec<Missing>,
    /// The fixtures that a profile requires of its provider.
    pub required: Vec<RequiredFixtures>,
    /// A schema's contents, oldest first.
    pub revisions: Vec<Revision>,
    /// Oldest first.
    pub changes: Vec<DatedChange>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RequiredFixtures {
    pub consumer: String,
    pub version: String,
    pub digest: Digest,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Revision {
    pub digest: Digest,
    pub at: DateTime<Utc>,
    pub content: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DatedChange {
    pub at: DateTime<Utc>,
    #[serde(flatten)]
    pub transition: Transition,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DailyCount {
    pub day: NaiveDate,
    #[serde(flatten)]
    pub observation: Observation,
    pub count: u64,
}

/// Enables a profile in spite of what is missing.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Override {
    pub name: String,
    pub reason: String,
}

/// What a verifier needs to ask as a profile's client would.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Identities {
    pub platform_header: String,
    pub version_header: String,
    /// By profile, those that wait to be enabled.
    pub candidates: BTreeMap<String, CandidateHeader>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CandidateHeader {
    /// It is for the fixtures whose copy of the profile has this digest.
    pub pinned: Digest,
    pub value: String,
}

impl Default for Identities {
    fn default() -> Self {
        Self {
            platform_header: PLATFORM_HEADER.to_owned(),
            version_header: VERSION_HEADER.to_owned(),
            candidates: BTreeMap::new(),
        }
    }
}

impl Identities {
    /// Those of a profile's oldest client. Without a token, the candidate header is the profile's
    /// name, which picks an older web profile and keeps the request out of the counts.
    pub fn headers(&self, name: &str, profile: &PinnedProfile) -> Vec<(&str, String)> {
        let candidate = self.candidates.get(name).filter(|it| it.pinned == profile.digest());
        let mut headers = vec![
            (self.platform_header.as_str(), profile.platform.clone()),
            (CANDIDATE_HEADER, candidate.map_or(name, |it| &it.value).to_owned()),
        ];
        headers
            .extend(profile.min_version.iter().map(|it| (&*self.version_header, it.to_string())));
        headers
    }
}

//! `POST /api/publications`: all that a build publishes, taken whole or not at all.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Notice;
use crate::{
    ContractKind, Digest, Fault,
    fixture::FixtureSet,
    registry::{self, Enablement, Files, PinnedProfiles},
    schema::Schemas,
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Publication {
    /// The version of each consumer that the contracts name.
    pub version: Option<String>,
    pub branch: Option<String>,
    pub tags: Vec<String>,
    pub build_url: Option<String>,
    /// The commit that the version was built from.
    pub commit: Option<String>,
    /// Adds to what the version has published, for a build in shards.
    pub merge: bool,
    pub pacts: Vec<PactText>,
    /// At most one for each consumer and provider.
    pub fixtures: Vec<FixtureSet>,
    /// Copies of schemas for the fixtures to pin, in place of the registry's. They are not published.
    pub schemas: Schemas,
    /// As `schemas`, for profiles.
    pub profiles: PinnedProfiles,
    /// Schema and profile files to publish.
    pub registry: Files,
    /// What to enable or retire in spite of the rules, with the reason for each.
    pub overrides: BTreeMap<String, String>,
    /// Answers as if it published, and stores nothing.
    pub dry_run: bool,
}

/// A pact travels as text, which keeps its numbers exact.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PactText {
    /// What messages call it.
    pub file: String,
    pub text: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Receipt {
    pub contracts: Vec<PublishedContract>,
    /// What changed in the registry.
    pub changes: Vec<registry::Change>,
    /// The profiles that wait to be enabled, and for what.
    pub pending: Vec<Enablement>,
    /// Why the registry would refuse a dry run.
    pub refusals: Vec<Fault>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PublishedContract {
    pub consumer: String,
    pub version: String,
    pub provider: String,
    pub kind: ContractKind,
    pub digest: Digest,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// No version had this content before.
    NewContent,
    /// Another version has this content, so its results count for this one too.
    KnownContent,
    Merged,
    Unchanged,
}

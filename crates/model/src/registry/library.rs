//! What fixture sets can name in a registry, and what they keep of it.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ClientVersion, Profile, Registry};
use crate::{
    Digest,
    schema::{SchemaName, Schemas},
};

pub type PinnedProfiles = BTreeMap<String, PinnedProfile>;

#[derive(Clone, Debug, Default)]
pub struct Library {
    pub schemas: Schemas,
    pub profiles: PinnedProfiles,
}

/// Who a profile's clients are, and what they can handle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PinnedProfile {
    pub provider: String,
    pub surface: String,
    pub platform: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_version: Option<ClientVersion>,
    pub capabilities: BTreeSet<SchemaName>,
}

/// A schema or profile of which a fixture set keeps a copy.
#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    pub name: String,
    /// Of the copy.
    pub digest: Digest,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A schema that some response must satisfy.
    Expected,
    /// A schema that a profile only allows, so the consumer can do without it.
    Allowed,
    /// With the contracts that responses to it must show.
    Profile(BTreeSet<SchemaName>),
}

impl Library {
    /// The other's entries win.
    pub fn with(mut self, other: Self) -> Self {
        self.schemas.extend(other.schemas);
        self.profiles.extend(other.profiles);
        self
    }
}

impl Registry {
    pub fn library(&self) -> Library {
        let profiles = self.profiles.iter().map(|(name, profile)| (name.clone(), profile.pinned()));
        Library { schemas: self.contents(), profiles: profiles.collect() }
    }
}

impl Profile {
    /// As its file declares it.
    pub fn pinned(&self) -> PinnedProfile {
        PinnedProfile {
            provider: self.provider.clone(),
            surface: self.surface.clone(),
            platform: self.platform.clone(),
            min_version: self.min_version.clone(),
            capabilities: self.declared_capabilities().clone(),
        }
    }
}

impl PinnedProfile {
    pub fn digest(&self) -> Digest {
        Digest::of_json(self)
    }
}

impl Pin {
    /// What the set shows, if this is a profile.
    pub fn shows(&self) -> Option<&BTreeSet<SchemaName>> {
        if let Role::Profile(shows) = &self.role { Some(shows) } else { None }
    }
}

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Candidate, ClientVersion, Downgrade, FallbackText, Lifecycle, Status};
use crate::{
    Digest, Fault,
    json::{Rounded, syntax_fault},
    schema::{SchemaName, Schemas},
};

/// The built-in profile, which has no capabilities.
pub const TEXT_ONLY: &str = "text-only";
/// The platform whose clients are always up to date.
pub const WEB: &str = "web";

pub(super) static NO_CAPABILITIES: BTreeSet<SchemaName> = BTreeSet::new();

/// The whole registry, as the broker serves it. Profiles are keyed by their names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Registry {
    pub schemas: BTreeMap<SchemaName, Schema>,
    pub profiles: BTreeMap<String, Profile>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Schema,
    Profile,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Schema {
    /// The JSON Schema alone. Only a change here is a new revision.
    pub content: Value,
    #[serde(flatten)]
    pub lifecycle: Lifecycle,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub downgrades: Vec<Downgrade>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fallback_text: Option<FallbackText>,
    /// A conversation makes no sense without such an event.
    #[serde(default)]
    pub essential: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unsupported_message: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Profile {
    pub name: String,
    pub provider: String,
    pub surface: String,
    pub platform: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_version: Option<ClientVersion>,
    /// What clients get today, unless the profile is pending or retired.
    pub capabilities: BTreeSet<SchemaName>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(flatten)]
    pub lifecycle: Lifecycle,
    /// What a new or widened profile will be, once it is enabled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidate: Option<Candidate>,
}

impl Registry {
    /// Reads a saved copy of the broker's bundle.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let json: Value = serde_json::from_str(text).map_err(|error| syntax_fault(&error))?;
        Rounded::in_text(text).refuse(&json, |_| true).map_err(|mut faults| faults.remove(0))?;
        serde_path_to_error::deserialize(json).map_err(|error| {
            let place = error.path().to_string();
            let cause = format!("this is not a registry bundle: {}", error.inner());
            Fault::new(place.trim_start_matches('.'), cause)
        })
    }

    /// What events for a profile may hold. A pending one has no clients yet, so for it the
    /// question is what they will get.
    pub fn capabilities_of(&self, name: &str) -> Result<&BTreeSet<SchemaName>, String> {
        match self.profiles.get(name) {
            None if name == TEXT_ONLY => Ok(&NO_CAPABILITIES),
            None => Err(self.unknown(name)),
            Some(it) if it.lifecycle.status == Status::Pending => Ok(it.declared_capabilities()),
            Some(it) => Ok(&it.capabilities),
        }
    }

    /// Every schema's content.
    pub fn contents(&self) -> Schemas {
        self.schemas.iter().map(|(name, schema)| (name.clone(), schema.content.clone())).collect()
    }

    /// The schema or profile with this name.
    pub fn find(&self, name: &str) -> Option<(Kind, &Lifecycle)> {
        let schema = name.parse().ok().and_then(|name| self.schemas.get(&name));
        let profile = || Some((Kind::Profile, &self.profiles.get(name)?.lifecycle));
        schema.map(|schema| (Kind::Schema, &schema.lifecycle)).or_else(profile)
    }

    /// The profiles that are not retired.
    pub fn live_profiles(&self) -> impl Iterator<Item = &Profile> {
        self.profiles.values().filter(|profile| profile.lifecycle.status != Status::Retired)
    }
}

impl Schema {
    pub fn revision(&self) -> Digest {
        Digest::of_json(&self.content)
    }
}

impl Profile {
    /// The capabilities that its file lists, whether or not all are enabled yet. Fixtures pin these.
    pub fn declared_capabilities(&self) -> &BTreeSet<SchemaName> {
        self.candidate.as_ref().map_or(&self.capabilities, |candidate| &candidate.capabilities)
    }

    /// The digest of the name and the declared capabilities. Enabling does not change it.
    pub fn revision(&self) -> Digest {
        Digest::of_json(&(&self.name, self.declared_capabilities()))
    }

    /// Orders the profiles of one surface and platform: by minimum, or on the web by `.vN`.
    pub(super) fn rank(&self) -> (Option<&ClientVersion>, u32) {
        let number = || self.name.rsplit_once(".v")?.1.parse().ok();
        let minimum = self.min_version.as_ref();
        (minimum, if minimum.is_none() { number().unwrap_or(0) } else { 0 })
    }
}

impl JsonSchema for SchemaName {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "SchemaName".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        String::json_schema(generator)
    }
}

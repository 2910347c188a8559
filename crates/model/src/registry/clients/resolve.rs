use std::{
    collections::{BTreeSet, HashMap},
    fmt,
};

use chrono::{NaiveDate, NaiveTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ClientVersion, candidate};
use crate::{
    registry::{Profile, Registry, Status, TEXT_ONLY, WEB, bundle::NO_CAPABILITIES},
    schema::SchemaName,
};

pub const PLATFORM_HEADER: &str = "X-Client-Platform";
pub const VERSION_HEADER: &str = "X-Client-Version";

/// What a client says about itself, as it said it. What it left out is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Client<'a> {
    pub surface: &'a str,
    pub platform: &'a str,
    pub version: &'a str,
    /// The value of [`super::CANDIDATE_HEADER`].
    pub candidate: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Exact,
    NearestLower,
    LatestWeb,
    Candidate,
    BelowMinimum,
    UnknownPlatform,
    MissingVersion,
    MalformedVersion,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Resolution<'a> {
    pub profile: &'a str,
    pub capabilities: &'a BTreeSet<SchemaName>,
    pub reason: Reason,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub deprecated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecated_at: Option<NaiveDate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sunset: Option<NaiveDate>,
}

impl<'a> Resolution<'a> {
    pub fn new(profile: &'a str, capabilities: &'a BTreeSet<SchemaName>, reason: Reason) -> Self {
        Self { profile, capabilities, reason, deprecated: false, deprecated_at: None, sunset: None }
    }

    fn text_only(reason: Reason) -> Self {
        Self::new(TEXT_ONLY, &NO_CAPABILITIES, reason)
    }

    fn of(profile: &'a Profile, reason: Reason) -> Self {
        let Profile { name, capabilities, lifecycle, .. } = profile;
        let deprecated = lifecycle.status == Status::Deprecated;
        Self {
            profile: name,
            capabilities,
            reason,
            deprecated,
            deprecated_at: lifecycle.deprecated_at.filter(|_| deprecated),
            sunset: lifecycle.sunset.filter(|_| deprecated),
        }
    }

    /// `Deprecation` (RFC 9745) and `Sunset` (RFC 8594), for a deprecated profile.
    pub fn headers(&self) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let start = |date: NaiveDate| date.and_time(NaiveTime::MIN).and_utc();
        let deprecation = self.deprecated_at.map(|date| format!("@{}", start(date).timestamp()));
        let sunset = self.sunset.map(|date| start(date).format("%a, %d %b %Y %T GMT").to_string());
        [("Deprecation", deprecation), ("Sunset", sunset)]
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
    }
}

/// A registry's profiles, arranged so that resolving is one lookup and a binary search.
#[derive(Clone, Debug, Default)]
pub struct Resolver {
    by_surface_and_platform: HashMap<(String, String), Profiles>,
}

#[derive(Clone, Debug, Default)]
struct Profiles {
    /// From the oldest to the newest.
    enabled: Vec<Profile>,
    pending: Vec<Profile>,
}

impl Resolver {
    pub fn new(registry: &Registry) -> Self {
        let mut live = Vec::from_iter(registry.live_profiles());
        live.sort_by_key(|profile| profile.rank());
        let mut index = HashMap::<_, Profiles>::new();
        for profile in live {
            let Profiles { enabled, pending } =
                index.entry(key(&profile.surface, &profile.platform)).or_default();
            if profile.lifecycle.status.is_enabled() { enabled } else { pending }
                .push(profile.clone());
        }
        Self { by_surface_and_platform: index }
    }

    pub fn resolve(&self, client: &Client) -> Resolution<'_> {
        let profiles = self.by_surface_and_platform.get(&key(client.surface, client.platform));
        profiles
            .ok_or(Reason::UnknownPlatform)
            .and_then(|all| {
                all.candidate(client.candidate.trim())
                    .map_or_else(|| all.nearest(client.version), Ok)
            })
            .unwrap_or_else(Resolution::text_only)
    }
}

impl Profiles {
    fn candidate(&self, header: &str) -> Option<Resolution<'_>> {
        if header.is_empty() {
            return None;
        }
        self.pending.iter().chain(&self.enabled).find_map(|profile| {
            let capabilities = candidate::opened(profile, header)?;
            Some(Resolution { capabilities, ..Resolution::of(profile, Reason::Candidate) })
        })
    }

    fn nearest(&self, version: &str) -> Result<Resolution<'_>, Reason> {
        let newest = self.enabled.last().ok_or(Reason::UnknownPlatform)?;
        if newest.platform == WEB {
            return Ok(Resolution::of(newest, Reason::LatestWeb));
        }
        if version.trim().is_empty() {
            return Err(Reason::MissingVersion);
        }
        let version = Some(ClientVersion::parse(version).ok_or(Reason::MalformedVersion)?);
        let reached = self.enabled.partition_point(|profile| profile.min_version <= version);
        let profile = self.enabled[..reached].last().ok_or(Reason::BelowMinimum)?;
        let reason =
            if profile.min_version == version { Reason::Exact } else { Reason::NearestLower };
        Ok(Resolution::of(profile, reason))
    }
}

fn key(surface: &str, platform: &str) -> (String, String) {
    (surface.trim().to_ascii_lowercase(), platform.trim().to_ascii_lowercase())
}

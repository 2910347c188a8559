use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Evidence, Status, Usage};
use crate::{
    registry::{Published, Registry},
    schema::{SchemaName, Schemas, referrers},
};

/// What the broker must find out before it can plan a publication.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Questions {
    /// Stored schemas that would change, in themselves or through a `$ref`.
    pub compatibility: BTreeSet<SchemaName>,
    /// Every schema's content, were the files published.
    pub contents: Schemas,
    /// Schemas and profiles that would be retired.
    pub usage: BTreeSet<String>,
    /// Profiles that would wait to be enabled.
    pub evidence: BTreeSet<String>,
}

/// The answers to [`Questions`], by name. A missing answer never lets a change through.
#[derive(Clone, Debug)]
pub struct Facts {
    pub today: NaiveDate,
    /// Random, lasting, and known to the broker alone. Candidates' tokens come from it.
    pub secret: String,
    pub compatibility: BTreeMap<SchemaName, Compatibility>,
    pub usage: BTreeMap<String, Usage>,
    pub evidence: BTreeMap<String, Evidence>,
    /// What to enable or retire in spite of the rules, and the user's reason for each.
    pub overrides: BTreeMap<String, String>,
}

/// Of a schema's new content with each earlier revision that is still in use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Compatibility {
    Compatible,
    /// Breaking or undecided: the witness, and whom it would break.
    Incompatible(String),
}

impl Facts {
    pub fn new(today: NaiveDate, secret: impl Into<String>) -> Self {
        Self {
            today,
            secret: secret.into(),
            compatibility: BTreeMap::new(),
            usage: BTreeMap::new(),
            evidence: BTreeMap::new(),
            overrides: BTreeMap::new(),
        }
    }

    pub(super) fn override_reason(&self, name: &str) -> Option<String> {
        let reason = self.overrides.get(name)?.trim();
        (!reason.is_empty()).then(|| reason.to_owned())
    }
}

impl Questions {
    pub fn new(stored: &Registry, published: &Published) -> Self {
        let files = &published.registry;
        let mut contents = stored.contents();
        contents.extend(files.contents());
        let revised = stored.schemas.iter().filter(|(name, old)| old.content != contents[name]);
        let revised = Vec::from_iter(revised.map(|(name, _)| name));
        let affected = referrers(revised.iter().copied(), &contents).into_iter().chain(revised);
        let compatibility =
            affected.filter(|name| stored.schemas.contains_key(name)).cloned().collect();

        let is_retired = |registry: &Registry, name: &str| {
            registry.find(name).map(|(_, lifecycle)| lifecycle.status == Status::Retired)
        };
        let names =
            files.schemas.keys().map(ToString::to_string).chain(files.profiles.keys().cloned());
        let usage = names
            .filter(|name| {
                is_retired(files, name) == Some(true) && is_retired(stored, name) == Some(false)
            })
            .collect();

        let waiting = files.live_profiles().filter(|declared| {
            let old = stored.profiles.get(&declared.name);
            let enabled = old.filter(|old| old.lifecycle.status.is_enabled());
            enabled.is_none_or(|old| !declared.capabilities.is_subset(&old.capabilities))
        });
        let evidence = waiting.map(|profile| profile.name.clone()).collect();
        Self { compatibility, contents, usage, evidence }
    }
}

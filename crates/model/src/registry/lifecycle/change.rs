use std::fmt;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Lifecycle, Missing, Need, Status};
use crate::{
    Digest,
    registry::{Kind, Profile, Schema},
    schema::SchemaName,
};

/// One line of a plan, and afterwards of the record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    pub kind: Kind,
    pub name: String,
    #[serde(flatten)]
    pub transition: Transition,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Transition {
    New {
        revision: Digest,
    },
    /// A schema's content.
    Revised {
        revision: Digest,
    },
    /// A profile's declared capabilities.
    Capabilities {
        revision: Digest,
        added: Vec<SchemaName>,
        removed: Vec<SchemaName>,
    },
    /// Anything else in a file: dates, downgrades, a minimum.
    Edited {
        keys: Vec<String>,
    },
    Enabled {
        fixtures: Vec<Digest>,
    },
    /// A newer fixture set is required in place of an outdated one.
    Renewed {
        consumer: String,
        fixtures: Digest,
    },
    Deprecated(Lifecycle),
    Retired,
    /// No longer deprecated or retired.
    Reinstated,
    /// Enabled or retired against the rules.
    Overridden {
        reason: String,
        missing: Vec<Missing>,
        needs: Vec<Need>,
    },
}

impl Transition {
    pub(super) fn of_schema(old: Option<&Schema>, new: &Schema) -> Vec<Self> {
        let mut all = Vec::new();
        match old {
            None => all.push(Self::New { revision: new.revision() }),
            Some(old) if old.content != new.content => {
                all.push(Self::Revised { revision: new.revision() })
            }
            Some(_) => {}
        }
        all.extend(Self::of_status(old.map(|old| old.lifecycle.status), &new.lifecycle));
        all.extend(
            old.and_then(|old| {
                Self::edited(old, new, old.lifecycle.status != new.lifecycle.status)
            }),
        );
        all
    }

    pub(super) fn of_profile(old: Option<&Profile>, new: &Profile) -> Vec<Self> {
        let mut all = Vec::new();
        let after = new.declared_capabilities();
        match old.map(Profile::declared_capabilities) {
            None => all.push(Self::New { revision: new.revision() }),
            Some(before) if before != after => all.push(Self::Capabilities {
                revision: new.revision(),
                added: after.difference(before).cloned().collect(),
                removed: before.difference(after).cloned().collect(),
            }),
            Some(_) => {}
        }
        let (old, new) = (old.map(as_declared), as_declared(new));
        all.extend(Self::of_status(old.as_ref().map(|old| old.lifecycle.status), &new.lifecycle));
        all.extend(old.and_then(|old| {
            let (from, to) = (old.lifecycle.status, new.lifecycle.status);
            Self::edited(&old, &new, from != to && from.max(to) >= Status::Deprecated)
        }));
        all
    }

    fn of_status(old: Option<Status>, new: &Lifecycle) -> Option<Self> {
        match (old.unwrap_or_default(), new.status) {
            (old, new) if old == new => None,
            (_, Status::Retired) => Some(Self::Retired),
            (_, Status::Deprecated) => Some(Self::Deprecated(new.clone())),
            (Status::Deprecated | Status::Retired, _) => Some(Self::Reinstated),
            _ => None,
        }
    }

    /// The keys that differ, but for those that another transition tells of.
    fn edited<T: Serialize + PartialEq>(old: &T, new: &T, is_status_told: bool) -> Option<Self> {
        if old == new {
            return None;
        }
        let [old, new] = [old, new].map(|entry| serde_json::json!(entry));
        let is_told = |key: &str| match key {
            "content" | "capabilities" => true,
            "status" | "deprecated_at" | "sunset" | "retired_at" | "successor" | "reason" => {
                is_status_told
            }
            _ => false,
        };
        let keys =
            [&old, &new].into_iter().filter_map(Value::as_object).flat_map(|entry| entry.keys());
        let keys = keys
            .unique()
            .filter(|key| !is_told(key) && old[key] != new[key])
            .cloned()
            .collect_vec();
        (!keys.is_empty()).then_some(Self::Edited { keys })
    }
}

fn as_declared(profile: &Profile) -> Profile {
    let mut declared = profile.clone();
    declared.enable();
    declared
}

impl fmt::Display for Transition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::New { .. } => f.write_str("new"),
            Self::Revised { revision } => write!(f, "new revision {revision:.12}"),
            Self::Capabilities { added, removed, .. } => {
                let added = added.iter().map(|name| format!("gains `{name}`"));
                let removed = removed.iter().map(|name| format!("loses `{name}`"));
                write!(f, "{}", added.chain(removed).format(", "))
            }
            Self::Edited { keys } => write!(f, "changed {}", keys.join(", ")),
            Self::Enabled { .. } => f.write_str("enabled"),
            Self::Renewed { consumer, .. } => write!(f, "requires newer fixtures of {consumer}"),
            Self::Deprecated(lifecycle) => write!(f, "{lifecycle}"),
            Self::Retired => f.write_str("retired"),
            Self::Reinstated => f.write_str("reinstated"),
            Self::Overridden { reason, .. } => write!(f, "rules overridden: {reason}"),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.transition)
    }
}

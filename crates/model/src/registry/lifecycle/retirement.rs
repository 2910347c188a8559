use std::fmt;

use chrono::{Days, NaiveDate};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Lifecycle, Status};
use crate::{
    registry::{Kind, Registry},
    schema::{SchemaName, referrers},
    text::count,
};

/// How long a resolution shows that a profile is in use.
pub const RECENT_DAYS: u64 = 30;

/// What the broker knows about the use of one schema or profile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    /// The deployed or released consumer versions whose contracts depend on it.
    pub consumers: Vec<Dependant>,
    /// By day, how often real clients resolved to it, or to a profile that has it.
    pub resolutions: Vec<(NaiveDate, u64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dependant {
    pub consumer: String,
    pub version: String,
    pub environment: String,
}

/// The answer to `can-i-retire`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Retirement {
    pub name: String,
    pub kind: Kind,
    #[serde(flatten)]
    pub lifecycle: Lifecycle,
    pub retirable: bool,
    pub needs: Vec<Need>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "need", rename_all = "snake_case")]
pub enum Need {
    Profile { profile: String },
    Reference { from: SchemaName },
    Downgrade { from: SchemaName },
    Consumer(Dependant),
    Resolutions { count: u64, last: NaiveDate },
}

impl Registry {
    /// What still needs a schema or profile. Nothing for a name that the registry lacks.
    pub fn retirement(&self, name: &str, usage: &Usage, today: NaiveDate) -> Option<Retirement> {
        let (kind, lifecycle) = self.find(name)?;
        let mut needs = match kind {
            Kind::Schema => self.needs_within(&name.parse().ok()?),
            Kind::Profile => Vec::new(),
        };
        needs.extend(usage.consumers.iter().cloned().map(Need::Consumer));
        let since = today - Days::new(RECENT_DAYS);
        let recent = usage.resolutions.iter().filter(|(day, times)| *day > since && *times > 0);
        if let Some(last) = recent.clone().map(|(day, _)| *day).max() {
            needs.push(Need::Resolutions { count: recent.map(|(_, times)| times).sum(), last });
        }
        let (name, lifecycle) = (name.to_owned(), lifecycle.clone());
        Some(Retirement { name, kind, lifecycle, retirable: needs.is_empty(), needs })
    }

    fn needs_within(&self, name: &SchemaName) -> Vec<Need> {
        let profiles =
            self.live_profiles().filter(|profile| profile.declared_capabilities().contains(name));
        let mut needs =
            Vec::from_iter(profiles.map(|profile| Need::Profile { profile: profile.name.clone() }));
        let referrers =
            referrers([name], self.schemas.iter().map(|(from, it)| (from, &it.content)));
        for (from, schema) in &self.schemas {
            if from == name || schema.lifecycle.status == Status::Retired {
                continue;
            }
            if referrers.contains(from) {
                needs.push(Need::Reference { from: from.clone() });
            }
            if schema.downgrades.iter().any(|downgrade| downgrade.to == *name) {
                needs.push(Need::Downgrade { from: from.clone() });
            }
        }
        needs
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Profile { profile } => write!(f, "the live profile `{profile}` has it"),
            Self::Reference { from } => write!(f, "`{from}` refers to it"),
            Self::Downgrade { from } => write!(f, "`{from}` downgrades to it"),
            Self::Consumer(Dependant { consumer, version, environment }) => {
                write!(f, "{consumer} {version}, live in {environment}, depends on it")
            }
            Self::Resolutions { count: times, last } => {
                let times = count(*times as usize, "time");
                write!(f, "clients were given it {times} in {RECENT_DAYS} days, last on {last}")
            }
        }
    }
}

//! What is logged and counted about clients.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Client, Reason, Resolution};

const MAX_LENGTH: usize = 128;
const MAX_DISTINCT: usize = 2_000;
const OTHER: &str = "(other)";

/// One resolution, or one contract that the resolved profile lacks.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Observation {
    pub surface: String,
    pub platform: String,
    pub app_version: String,
    pub resolved_profile: String,
    pub reason: Reason,
    pub unsupported_contract: Option<String>,
}

impl Observation {
    pub fn new(
        client: &Client,
        resolution: &Resolution,
        unsupported_contract: Option<&str>,
    ) -> Self {
        let clip = |text: &str| -> String {
            text.trim().chars().filter(|c| !c.is_control()).take(MAX_LENGTH).collect()
        };
        Self {
            surface: clip(client.surface),
            platform: clip(client.platform).to_lowercase(),
            app_version: clip(client.version),
            resolved_profile: resolution.profile.to_owned(),
            reason: resolution.reason,
            unsupported_contract: unsupported_contract.map(clip),
        }
    }

    /// Exact resolutions are counted, as they keep a profile from being retired, but not logged.
    pub fn is_logged(&self) -> bool {
        self.reason != Reason::Exact || self.unsupported_contract.is_some()
    }
}

/// A day's counts. Once it is full, what clients chose is folded into `(other)`, and only profile
/// and reason are told apart, so its size does not depend on what clients send.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<(Observation, u64)>", into = "Vec<(Observation, u64)>")]
pub struct Tally(HashMap<Observation, u64>);

impl From<Vec<(Observation, u64)>> for Tally {
    fn from(counts: Vec<(Observation, u64)>) -> Self {
        Self(counts.into_iter().collect())
    }
}

impl From<Tally> for Vec<(Observation, u64)> {
    fn from(tally: Tally) -> Self {
        tally.0.into_iter().collect()
    }
}

impl Tally {
    pub fn add(&mut self, mut seen: Observation, times: u64) {
        if self.0.len() >= MAX_DISTINCT && !self.0.contains_key(&seen) {
            let chosen = [&mut seen.surface, &mut seen.platform, &mut seen.app_version];
            for text in chosen.into_iter().chain(&mut seen.unsupported_contract) {
                OTHER.clone_into(text);
            }
        }
        *self.0.entry(seen).or_default() += times;
    }

    pub fn merge(&mut self, other: &Self) {
        other.counts().for_each(|(seen, times)| self.add(seen.clone(), times));
    }

    pub fn counts(&self) -> impl Iterator<Item = (&Observation, u64)> {
        self.0.iter().map(|(seen, times)| (seen, *times))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::registry::Resolver;

    #[test]
    fn a_tally_stays_small_and_loses_no_count() {
        let (resolver, mut tally) = (Resolver::default(), Tally::default());
        for number in 0..10_000 {
            let client = Client { version: &number.to_string(), ..Client::default() };
            tally.add(Observation::new(&client, &resolver.resolve(&client), None), 1);
        }
        assert_eq!(tally.counts().count(), MAX_DISTINCT + 1);
        assert_eq!(tally.counts().map(|(_, times)| times).sum::<u64>(), 10_000);
    }
}

//! A contract on its way in, whatever its kind.

use contract_model::{ContractKind, Digest, fixture::PinnedFixtures, pact::Pact};
use itertools::Itertools;

use crate::error::{Error, Result};

/// How many differences a refusal spells out.
const MOST_LINES: usize = 30;

pub struct Contract {
    pub consumer: String,
    pub provider: String,
    pub kind: ContractKind,
    pub digest: Digest,
    pub document: String,
}

impl From<Pact<'_>> for Contract {
    fn from(pact: Pact) -> Self {
        let (consumer, provider) = (pact.consumer.clone(), pact.provider.clone());
        Self {
            consumer,
            provider,
            kind: ContractKind::Pact,
            digest: pact.digest(),
            document: pact.into_document(),
        }
    }
}

impl From<PinnedFixtures> for Contract {
    fn from(fixtures: PinnedFixtures) -> Self {
        let document = serde_json::to_string(&fixtures).expect("fixtures have a JSON form");
        let (kind, digest) = (ContractKind::Fixtures, fixtures.digest());
        Self {
            consumer: fixtures.set.consumer,
            provider: fixtures.set.provider,
            kind,
            digest,
            document,
        }
    }
}

impl Contract {
    /// One contract for each consumer and provider: several files for one pair are its shards.
    pub fn from_pacts(pacts: Vec<Pact>) -> Result<Vec<Self>> {
        let mut merged: Vec<Pact> = Vec::new();
        for pact in pacts {
            let is_same_pair = |first: &&mut Pact| {
                (&first.consumer, &first.provider) == (&pact.consumer, &pact.provider)
            };
            match merged.iter_mut().find(is_same_pair) {
                Some(first) => first.merge(pact).map_err(|conflicts| {
                    conflict(
                        &format!(
                            "The pacts between {} and {} disagree",
                            first.consumer, first.provider
                        ),
                        conflicts,
                        "",
                    )
                })?,
                None => merged.push(pact),
            }
        }
        Ok(merged.into_iter().map(Self::from).collect())
    }

    /// The refusal to replace a stored document with this one.
    pub(super) fn differs_from(&self, stored: &str, version: &str) -> Result<Error> {
        let differences = differences(self.kind, stored, &self.document)?;
        let heading = format!("{} is already published with other content", self.title(version));
        let advice = "A published version does not change: publish this under a new version. If the \
            build has shards, publish each with --merge. If it has not changed, look for random \
            values or times in its examples.";
        Ok(conflict(&heading, differences, advice))
    }

    pub(super) fn merged_into(&self, stored: &str, version: &str) -> Result<Self> {
        let refuse = |conflicts| {
            conflict(
                &format!("{} cannot be merged with this one", self.title(version)),
                conflicts,
                "",
            )
        };
        match self.kind {
            ContractKind::Pact => {
                let mut pact = Pact::parse(stored)?;
                pact.merge(Pact::parse(&self.document)?).map_err(refuse)?;
                Ok(pact.into())
            }
            ContractKind::Fixtures => {
                let (mut all, shard) = (fixtures(stored)?, fixtures(&self.document)?);
                for (name, schema) in shard.schemas {
                    if all
                        .schemas
                        .insert(name.clone(), schema.clone())
                        .is_some_and(|old| old != schema)
                    {
                        return Err(refuse(vec![format!("the schema {name} differs")]));
                    }
                }
                for (name, profile) in shard.profiles {
                    if *all.profiles.entry(name.clone()).or_insert(profile.clone()) != profile {
                        return Err(refuse(vec![format!("the profile {name} differs")]));
                    }
                }
                all.set.merge(shard.set).map_err(refuse)?;
                Ok(all.into())
            }
        }
    }

    pub(super) fn title(&self, version: &str) -> String {
        format!("The {} of {} {version} with {}", self.kind.noun(), self.consumer, self.provider)
    }
}

/// How one stored document differs from another, in a line each.
pub fn differences(kind: ContractKind, old: &str, new: &str) -> Result<Vec<String>> {
    Ok(match kind {
        ContractKind::Pact => Pact::parse(old)?.differences(&Pact::parse(new)?),
        ContractKind::Fixtures => fixtures(old)?.differences(&fixtures(new)?),
    })
}

pub fn fixtures(document: &str) -> Result<PinnedFixtures> {
    serde_json::from_str(document)
        .map_err(|error| Error::Internal(format!("stored fixtures: {error}")))
}

fn conflict(heading: &str, lines: Vec<String>, advice: &str) -> Error {
    let untold = lines.len().checked_sub(MOST_LINES).filter(|more| *more > 0);
    let lines =
        lines.into_iter().take(MOST_LINES).chain(untold.map(|more| format!("and {more} more")));
    let message =
        format!("{heading}:\n{}\n{advice}", lines.map(|line| format!("  - {line}")).join("\n"));
    Error::Conflict(message.trim_end().to_owned())
}

//! Pact files, v1 to v4: who they are between, and what their content is.
//!
//! What an interaction means is the verifier's business. Here it is only checked for the parts
//! that no verifier can do without.

mod interaction;
mod merge;
#[cfg(test)]
mod tests;

use itertools::Itertools;

pub use self::interaction::Interaction;
use crate::{Digest, Fault, json::Json, name};

/// The keys under which a pact lists its interactions; `messages` is Pact v3's.
const LISTS: [&str; 2] = ["interactions", "messages"];

#[derive(Clone, Debug)]
pub struct Pact<'a> {
    pub consumer: String,
    pub provider: String,
    pub interactions: Vec<Interaction<'a>>,
    /// The document, without what a broker adds and with its lists emptied.
    envelope: Json<'a>,
}

impl<'a> Pact<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Vec<Fault>> {
        let mut envelope = Json::parse(text).map_err(|fault| vec![fault])?;
        envelope.remove("_links");
        envelope.remove("createdAt");
        let mut faults = Vec::new();
        let [consumer, provider] = ["consumer", "provider"].map(|role| {
            let found = envelope.get(role).and_then(|party| party.get("name")?.as_str());
            if let Err(cause) = found.ok_or("is missing").and_then(name::check) {
                faults.push(Fault::new(format!("{role}.name"), cause));
            }
            found.unwrap_or_default().to_owned()
        });
        let interactions = take_interactions(&mut envelope, &mut faults);
        if faults.is_empty() {
            Ok(Self { consumer, provider, interactions, envelope })
        } else {
            Err(faults)
        }
    }

    /// The version of the Pact specification, without trailing zeros: `3`, `1.1`.
    pub fn specification(&self) -> Option<&str> {
        let metadata = self.envelope.get("metadata").or_else(|| self.envelope.get("metaData"))?;
        let nested = |key| metadata.get(key)?.get("version");
        let version = nested("pactSpecification")
            .or_else(|| nested("pact-specification"))
            .or_else(|| metadata.get("pactSpecificationVersion"))?;
        Some(version.as_str()?.trim_end_matches(".0"))
    }

    /// Covers the interactions, in any order, and the specification version.
    pub fn digest(&self) -> Digest {
        let parts = self.interactions.iter().map(|item| (item.list, item.digest)).sorted();
        let parts = parts.map(|(list, digest)| format!("{list} {digest}")).join("\n");
        Digest::of(format!("pact {}\n{parts}", self.specification().unwrap_or_default()))
    }

    /// The pact as it is stored and served. Each interaction gains the `_id` by which verifiers
    /// report on it.
    pub fn into_document(self) -> String {
        let Self { mut envelope, mut interactions, .. } = self;
        if let Json::Object(members) = &mut envelope {
            for (key, value) in members {
                if let Json::Array(items) = value {
                    let listed = interactions.extract_if(.., |item| item.list == key);
                    items.extend(listed.map(Interaction::into_json));
                }
            }
        }
        envelope.compact()
    }
}

fn take_interactions<'a>(envelope: &mut Json<'a>, faults: &mut Vec<Fault>) -> Vec<Interaction<'a>> {
    if LISTS.iter().all(|list| envelope.get(list).is_none()) {
        faults
            .push(Fault::new("interactions", "is missing: a pact lists interactions or messages"));
    }
    let mut interactions = Vec::new();
    let Json::Object(members) = envelope else { return interactions };
    for list in LISTS {
        match members.iter_mut().filter(|(key, _)| key == list).at_most_one() {
            Ok(None | Some((_, Json::Literal("null")))) => {}
            Ok(Some((_, Json::Array(items)))) => {
                for (index, item) in items.drain(..).enumerate() {
                    let interaction = Interaction::new(list, item);
                    faults.extend(interaction.faults(index));
                    interactions.push(interaction);
                }
            }
            Ok(Some(_)) => faults.push(Fault::new(list, "must be a list")),
            Err(_) => faults.push(Fault::new(list, "is given twice")),
        }
    }
    interactions
}

//! Two pacts side by side: where they differ, and their union.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::{Interaction, Pact};
use crate::json::{Json, differing_paths};

impl<'a> Pact<'a> {
    /// Says in a line each how another pact's content differs from this one's.
    pub fn differences(&self, new: &Self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.specification() != new.specification() {
            lines.push("metadata.pactSpecification.version differs".to_owned());
        }
        let mut removed = self.interactions_not_in(new).into_group_map_by(|old| old.description());
        for added in new.interactions_not_in(self) {
            let description = added.description();
            match removed.get_mut(description).and_then(Vec::pop) {
                Some(old) => lines.extend(differences(old, added)),
                None => lines.push(format!("{description:?} is new")),
            }
        }
        let gone = removed.into_values().flatten().map(Interaction::description).sorted();
        lines.extend(gone.map(|description| format!("{description:?} is gone")));
        lines
    }

    /// Adds the interactions of another shard of the same build. One that is here already with
    /// other content is a conflict: keeping either would drop an expectation unseen.
    pub fn merge(&mut self, shard: Self) -> Result<(), Vec<String>> {
        let added: Vec<_> = shard.interactions_not_in(self).cloned().collect();
        let known: HashMap<_, _> =
            self.interactions_not_in(&shard).map(|old| (old.identity(), old)).collect();
        let mut conflicts: Vec<_> = added
            .iter()
            .filter_map(|new| Some(differences(known.get(&new.identity())?, new)))
            .flatten()
            .collect();
        if self.specification() != shard.specification() {
            conflicts.push("they follow different versions of the Pact specification".to_owned());
        }
        if added.iter().any(|new| !matches!(self.envelope.get(new.list), Some(Json::Array(_)))) {
            conflicts.push("one holds messages and the other HTTP interactions".to_owned());
        }
        if !conflicts.is_empty() {
            return Err(conflicts);
        }
        self.interactions.extend(added);
        Ok(())
    }

    fn interactions_not_in(
        &self,
        other: &Self,
    ) -> impl Iterator<Item = &Interaction<'a>> + use<'_, 'a> {
        let there: HashSet<_> = other.interactions.iter().map(|item| item.digest).collect();
        self.interactions.iter().filter(move |item| !there.contains(&item.digest))
    }
}

fn differences(old: &Interaction, new: &Interaction) -> Vec<String> {
    let line = |path: String| {
        format!("{:?} differs at {}", new.description(), path.trim_start_matches('.'))
    };
    differing_paths(&old.json, &new.json).into_iter().map(line).collect()
}

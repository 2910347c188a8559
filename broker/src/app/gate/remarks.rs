//! What is to be said of a deployment besides its pairs.

use std::collections::HashSet;

use contract_store::{Db, Id, Version};
use itertools::Itertools;

use super::{Question, evidence::Evidence, meeting::Meeting};
use crate::{
    app::{Level, registry},
    error::Result,
};

impl Evidence {
    pub(super) fn add_remarks(&mut self, db: &mut Db, question: &Question) -> Result<()> {
        self.ask_registry(db)?;
        if question.is_narrow() {
            self.warn_of_unpublished();
            self.warn_of_unchecked();
        }
        Ok(())
    }

    /// It warns of what is deprecated, and objects to what is past its sunset.
    fn ask_registry(&mut self, db: &mut Db) -> Result<()> {
        let fixtures = self.items().filter(|it| registry::is_fixtures(&it.publication.content));
        let parties = fixtures.flat_map(|it| {
            let versions = [it.publication.version_id].into_iter().chain(it.provider_version_id());
            versions.map(move |version| (version, it.publication.content))
        });
        let contents =
            parties.unique_by(|(version, content)| (*version, content.id)).into_group_map();
        let Meeting { named, environment, warnings, .. } = &mut self.meeting;
        for (_, version) in named {
            let Some(contents) = contents.get(&version.id) else { continue };
            for remark in registry::remarks(db, version, environment.as_ref(), contents)? {
                match remark.level {
                    Level::Error => self.objections.push((Some(version.id), remark.text)),
                    _ => warnings.push(remark.text),
                }
            }
        }
        Ok(())
    }

    fn warn_of_unpublished(&mut self) {
        let Meeting { named, integrations, warnings, .. } = &mut self.meeting;
        for (name, Version { id, application_id, number, .. }) in named {
            if integrations.values().any(|pair| pair.consumer_id == *application_id)
                && self.publications.iter().all(|it| it.version_id != *id)
            {
                warnings.push(format!(
                    "{name} {number} has published no contracts, though other versions of it have."
                ));
            }
        }
    }

    /// Consumers that are not there do not matter. But a tag can be misspelt, a main branch unset,
    /// and an environment without any of them suggests that their deployments go unrecorded.
    fn warn_of_unchecked(&mut self) {
        let Meeting { integrations, subjects, environment, target, warnings, .. } =
            &mut self.meeting;
        let checked: HashSet<Id> =
            self.publications.iter().map(|it| it.content.integration_id).collect();
        let provided = integrations.values().filter(|pair| !subjects.contains(&pair.consumer_id));
        let (some, unchecked): (Vec<_>, Vec<_>) =
            provided.partition(|pair| checked.contains(&pair.id));
        if !unchecked.is_empty() && (environment.is_none() || some.is_empty()) {
            let names = unchecked.iter().map(|pair| &pair.consumer).sorted().dedup().join(", ");
            warnings
                .push(format!("Not checked, having no contract in a version {target}: {names}."));
        }
    }
}

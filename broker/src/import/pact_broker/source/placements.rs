//! Environments, deployments and releases.

use std::collections::{HashMap, HashSet};

use contract_store::{
    EnvironmentDetails,
    PlacementKind::{self, Deployment, Release},
};
use itertools::Itertools;

use super::{Source, applications::Listed, wire};
use crate::import::pact_broker::{
    Result,
    history::{Environment, Moment, Placement},
    notes::Subject,
};

/// The path of a kind's records, that of its live ones, and the name of their list.
fn words(kind: PlacementKind) -> [&'static str; 3] {
    match kind {
        Deployment => ["deployed-versions", "currently-deployed", "deployedVersions"],
        Release => ["released-versions", "currently-supported", "releasedVersions"],
    }
}

impl Source {
    pub(super) async fn environments(&self) -> Result<Vec<Environment>> {
        let all = self.client.list(&["environments"], "environments").await?;
        let convert = |it: wire::Environment| Environment {
            uuid: it.uuid,
            details: EnvironmentDetails {
                name: it.name,
                display_name: it.display_name,
                production: it.production,
                contacts: it.contacts.map(|contacts| contacts.to_string()),
            },
            created_at: it.created_at,
            updated_at: it.updated_at.unwrap_or(it.created_at),
        };
        Ok(all.into_iter().map(convert).collect())
    }

    /// These lists alone say what is live. Records read one by one could show a deployment as ended
    /// without the one that replaced it.
    pub(super) async fn live_placements(&self, all: &[Environment]) -> Result<Vec<Placement>> {
        let lists = all.iter().cartesian_product([Deployment, Release]);
        let lists = self.each("Listing what is live", lists, async |(environment, kind)| {
            let [records, live, name] = words(kind);
            let path = ["environments", &environment.uuid, records, live];
            let list = self.client.list(&path, name).await?.into_iter().rev();
            Ok(list.map(move |it| Placement { ended_at: None, ..convert(kind, it) }))
        });
        Ok(lists.await?.into_iter().flatten().unique_by(|it| it.uuid.clone()).collect())
    }

    /// The live ones and those that have ended, oldest first.
    pub(super) async fn placements(
        &self,
        environments: &[Environment],
        listed: &[Listed],
        live: Vec<Placement>,
    ) -> Result<Vec<Placement>> {
        let versions = listed.iter().flat_map(|Listed { application, versions }| {
            versions.iter().map(|version| (application.name.as_str(), version))
        });
        let known: HashSet<_> = live.iter().map(|it| it.uuid.clone()).collect();
        let others = versions.clone().flat_map(|(_, wire::Version { links, created_at, .. })| {
            let deployments = links.deployments.iter().map(|link| (Deployment, link));
            let links = deployments.chain(links.releases.iter().map(|link| (Release, link)));
            links.map(|(kind, link)| (kind, link.segment(0), *created_at))
        });
        let others = others.filter(|(_, uuid, _)| !known.contains(uuid));
        let title = "Reading past deployments and releases";
        let ended = self.each(title, others, |(kind, uuid, at)| self.ended(kind, uuid, at)).await?;
        let ranks: HashMap<_, _> =
            versions.enumerate().map(|(rank, (name, it))| ((name, &*it.number), rank)).collect();
        let rank = |it: &Placement| ranks.get(&(&*it.application, &*it.version)).copied();
        let mut all = ended.into_iter().flatten().chain(live).collect_vec();
        // The rest belong to something that was created or deleted during this run.
        all.retain(|it| {
            rank(it).is_some() && environments.iter().any(|to| to.uuid == it.environment)
        });
        all.sort_by_cached_key(|it| (it.created_at, it.ended_at.is_none(), it.ended_at, rank(it)));
        Ok(all)
    }

    /// Nothing if it is live after all: it is then newer than the lists, and left to the next run.
    async fn ended(
        &self,
        kind: PlacementKind,
        uuid: String,
        since: Moment,
    ) -> Result<Option<Placement>> {
        let path = [words(kind)[0], &uuid];
        let subject = Subject::resource(&path, since);
        if let Some(known) = self.recall(&subject).await? {
            return Ok(Some(convert(kind, known)));
        }
        let record = self.client.get(&self.client.url(&path)).await;
        let record = self.or_omit(record, || format!("a past {}", kind.word()))?;
        let Some(record) = record.filter(|it: &wire::Placement| it.ended_at.is_some()) else {
            return Ok(None);
        };
        Ok(Some(convert(kind, self.remember(subject, record).await?)))
    }
}

fn convert(kind: PlacementKind, record: wire::Placement) -> Placement {
    Placement {
        uuid: record.uuid,
        kind,
        environment: record.embedded.environment.uuid,
        application: record.embedded.pacticipant.name,
        version: record.embedded.version.number,
        instance: record.application_instance,
        created_at: record.created_at,
        ended_at: record.ended_at,
    }
}

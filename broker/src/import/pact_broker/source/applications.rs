//! Applications, with their versions, branches, tags and labels.

use contract_store::{ApplicationDetails, RefKind};
use itertools::Itertools;

use super::{Source, wire};
use crate::import::pact_broker::{
    Result,
    history::{Application, Moment, Version},
    notes::Subject,
};

/// An application as the source's lists show it.
pub struct Listed {
    pub application: wire::Application,
    /// Oldest first.
    pub versions: Vec<wire::Version>,
}

impl Source {
    pub(super) async fn listed_applications(&self) -> Result<Vec<Listed>> {
        let all = self.client.list(&["pacticipants"], "pacticipants").await?;
        self.each("Listing applications' versions", all, async |application: wire::Application| {
            let path = ["pacticipants", &application.name, "versions"];
            let newest_first: Vec<wire::Version> = self.client.list(&path, "versions").await?;
            // Times are whole seconds, so this is the only trace of the order. Pages may overlap.
            let versions = newest_first.into_iter().rev().unique_by(|it| it.number.clone());
            Ok(Listed { application, versions: versions.collect() })
        })
        .await
    }

    pub(super) async fn applications(&self, listed: Vec<Listed>) -> Result<Vec<Application>> {
        let all = listed.iter().flat_map(|Listed { application, versions }| {
            versions.iter().map(|version| (application.name.as_str(), version))
        });
        let title = "Reading versions' branches and tags";
        let versions = self.each(title, all, |(name, it)| self.version(name, it)).await?;
        let mut versions = versions.into_iter();
        let listed = listed.into_iter().map(|listed| {
            (listed.application, versions.by_ref().take(listed.versions.len()).collect())
        });
        let title = "Reading applications' branches and labels";
        self.each(title, listed, |(it, versions)| self.application(it, versions)).await
    }

    async fn version(&self, application: &str, listed: &wire::Version) -> Result<Version> {
        let wire::Version { number, build_url, created_at, embedded, .. } = listed;
        let mut memberships = Vec::new();
        for wire::Named { name } in &embedded.branch_versions {
            let path = ["pacticipants", application, "branches", name, "versions", number];
            memberships.push((RefKind::Branch, name.clone(), self.time(&path, *created_at).await?));
        }
        for wire::Named { name } in &embedded.tags {
            let path = ["pacticipants", application, "versions", number, "tags", name];
            memberships.push((RefKind::Tag, name.clone(), self.time(&path, *created_at).await?));
        }
        let (number, build_url) = (number.clone(), build_url.clone());
        Ok(Version { number, build_url, created_at: *created_at, memberships })
    }

    async fn application(
        &self,
        it: wire::Application,
        versions: Vec<Version>,
    ) -> Result<Application> {
        let mut labels = Vec::new();
        for wire::Named { name } in it.embedded.labels {
            let path = ["pacticipants", &it.name, "labels", &name];
            let since = self.time(&path, it.created_at).await?;
            labels.push((name, since));
        }
        let branches = self.client.list(&["pacticipants", &it.name, "branches"], "branches").await;
        let branches: Option<Vec<wire::Branch>> =
            self.or_omit(branches, || format!("the times of the branches of {}", it.name))?;
        Ok(Application {
            name: it.name,
            details: ApplicationDetails {
                display_name: it.display_name,
                repository_url: it.repository_url,
                repository_name: it.repository_name,
                repository_namespace: it.repository_namespace,
                main_branch: it.main_branch,
            },
            created_at: it.created_at,
            updated_at: it.updated_at.unwrap_or(it.created_at),
            labels,
            branches: branches.into_iter().flatten().map(|it| (it.name, it.created_at)).collect(),
            versions,
        })
    }

    /// When a label, tag or branch was given to something, or else when that was created.
    async fn time(&self, path: &[&str], since: Moment) -> Result<Moment> {
        let url = self.client.url(path);
        let dated = self.once(Subject::resource(path, since), self.client.get(&url)).await;
        let dated: Option<wire::Dated> = self.or_omit(dated, || "a time".to_owned())?;
        Ok(dated.map_or(since, |dated| dated.created_at))
    }
}

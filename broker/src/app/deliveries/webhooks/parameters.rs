//! The values of `${pactbroker.*}`, as they were when an event happened.

use std::collections::BTreeMap;

use contract_model::{ContractKind, gate::Outcome};
use contract_store::{Db, Id, Integration, Publication, RefKind, Verification, deliveries::Cause};
use itertools::Itertools;

use crate::{
    app::{deliveries::statuses::commits::commit_of, standing::Standing},
    error::Result,
    http::Links,
};

pub const NAMES: &[&str] = &[
    "eventName",
    "consumerName",
    "consumerVersionNumber",
    "consumerVersionBranch",
    "consumerVersionTags",
    "consumerLabels",
    "providerName",
    "providerVersionNumber",
    "providerVersionBranch",
    "providerVersionTags",
    "providerVersionDescriptions",
    "providerLabels",
    "currentlyDeployedProviderVersionNumber",
    "pactUrl",
    "contractUrl",
    "contractKind",
    "verificationResultUrl",
    "buildUrl",
    "githubVerificationStatus",
    "gitlabVerificationStatus",
    "bitbucketVerificationStatus",
    "azureDevOpsVerificationStatus",
    "consumerCommit",
    "providerCommit",
    "applicationName",
    "applicationVersionNumber",
    "applicationVersionBranch",
    "applicationVersionTags",
    "applicationLabels",
    "applicationCommit",
    "environment",
    "verdict",
    "previousVerdict",
    "reason",
    "explanationUrl",
    "deprecatedName",
    "deprecationDetails",
];

/// These are stored as paths, since a write does not know where the broker is.
const OWN_LINKS: [&str; 4] = ["pactUrl", "contractUrl", "verificationResultUrl", "explanationUrl"];

#[derive(Clone, Default)]
pub struct Parameters(BTreeMap<String, String>);

pub fn paths() -> Links {
    Links::new(String::new())
}

impl Parameters {
    pub fn from_json(json: &str) -> Self {
        Self(serde_json::from_str(json).unwrap_or_default())
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.0).expect("texts have a JSON form")
    }

    /// What an event lacks is empty.
    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        debug_assert!(NAMES.contains(&name), "{name}");
        self.0.insert(name.to_owned(), value.into());
    }

    pub fn under(mut self, links: &Links) -> Self {
        for (_, path) in self.0.iter_mut().filter(|(name, _)| OWN_LINKS.contains(&name.as_str())) {
            *path = links.to(path).href;
        }
        self
    }

    pub fn is_about_a_contract(&self) -> bool {
        self.0.contains_key("consumerName")
    }

    /// `web 1, api 2`.
    pub fn subject(&self) -> String {
        let versions = ["consumer", "provider", "application"].map(|role| {
            ["Name", "VersionNumber"].map(|what| self.get(&format!("{role}{what}"))).join(" ")
        });
        let all = versions.iter().map(|version| version.trim()).chain([self.get("deprecatedName")]);
        all.filter(|part| !part.is_empty()).join(", ")
    }

    pub fn of_contract(db: &mut Db, pair: &Integration, contract: &Publication) -> Result<Self> {
        let mut parameters = Self::default();
        parameters.add_application(db, "consumer", pair.consumer_id, &pair.consumer)?;
        parameters.add_application(db, "provider", pair.provider_id, &pair.provider)?;
        parameters.add_version(db, "consumer", contract.version_id)?;
        let content = paths().content(pair, contract.content.digest);
        let path = content.with("/metadata/", &contract.version_id.to_string()).href;
        // A stock verifier would pass a fixture set that it cannot check.
        if contract.content.kind == ContractKind::Pact {
            parameters.set("pactUrl", &path);
        }
        parameters.set("contractUrl", path);
        parameters.set("contractKind", contract.content.kind.word());
        parameters.set_outcome(Outcome::Partial);
        Ok(parameters)
    }

    pub fn add_application(&mut self, db: &mut Db, role: &str, id: Id, name: &str) -> Result<()> {
        let labels = db.labels_of(&[id])?;
        self.set(&format!("{role}Name"), name);
        self.set(&format!("{role}Labels"), labels.iter().map(|label| &label.name).join(", "));
        Ok(())
    }

    pub fn add_version(&mut self, db: &mut Db, role: &str, id: Id) -> Result<()> {
        let Some(version) = db.versions_by_id(&[id])?.pop() else { return Ok(()) };
        let memberships = db.memberships(&[id])?;
        let of_kind = |kind| memberships.iter().filter(move |member| member.of.kind == kind);
        let branch = of_kind(RefKind::Branch).max_by_key(|member| member.created_at);
        let tags = of_kind(RefKind::Tag).map(|member| &member.of.name).join(", ");
        let commit = commit_of(db, &version)?;
        self.set(&format!("{role}VersionNumber"), version.number);
        self.set(&format!("{role}VersionBranch"), branch.map_or("", |member| &member.of.name));
        self.set(&format!("{role}VersionTags"), tags);
        self.set(&format!("{role}Commit"), commit.unwrap_or_default());
        if role != "provider" {
            self.set("buildUrl", version.build_url.unwrap_or_default());
        }
        Ok(())
    }

    /// The provider version that is asked to verify.
    pub fn add_verifier(&mut self, db: &mut Db, verifier: &Standing) -> Result<()> {
        self.add_version(db, "provider", verifier.version.id)?;
        self.set("providerVersionDescriptions", verifier.reasons.join(", "));
        if let Some(branch) = &verifier.main_branch {
            self.set("providerVersionBranch", branch);
        }
        if verifier.is_deployed {
            self.set("currentlyDeployedProviderVersionNumber", &verifier.version.number);
        }
        Ok(())
    }

    pub fn add_result(
        &mut self,
        db: &mut Db,
        (pair, contract): (&Integration, &Publication),
        result: &Verification,
    ) -> Result<()> {
        self.add_version(db, "provider", result.version_id)?;
        let path = paths().result(pair, contract.content.digest, result.id).href;
        self.set("verificationResultUrl", path);
        self.set_outcome(result.outcome);
        Ok(())
    }

    fn set_outcome(&mut self, outcome: Outcome) {
        let words = match outcome {
            Outcome::Passed => ["success", "success", "SUCCESSFUL", "succeeded"],
            Outcome::Failed => ["failure", "failed", "FAILED", "failed"],
            _ => ["pending", "pending", "INPROGRESS", "pending"],
        };
        for (host, word) in ["github", "gitlab", "bitbucket", "azureDevOps"].into_iter().zip(words)
        {
            self.set(&format!("{host}VerificationStatus"), word);
        }
    }

    pub fn cause(&self) -> Cause {
        Cause { parameters: self.to_json(), ..Cause::default() }
    }

    pub fn cause_in(&self, contract: &Publication) -> Cause {
        Cause {
            integration_id: Some(contract.content.integration_id),
            content_id: Some(contract.content.id),
            consumer_version_id: Some(contract.version_id),
            ..self.cause()
        }
    }
}

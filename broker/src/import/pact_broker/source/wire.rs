//! The parts of the Pact Broker's answers that are read. A field that the gate depends on is never
//! optional here, so that its absence stops the import.

use contract_model::gate::Verdict;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::import::pact_broker::history::Moment;

#[derive(Deserialize)]
pub struct Link {
    pub href: String,
    pub name: Option<String>,
}

impl Link {
    /// A segment of the path, counted from its end. Links are taken apart and never followed: they
    /// may name another host than the one that the credentials are for.
    pub fn segment(&self, from_end: usize) -> String {
        let segment = self.href.rsplit('/').nth(from_end).unwrap_or_default();
        percent_decode_str(segment).decode_utf8_lossy().into_owned()
    }

    /// The digest in a link to content, or to one of its results.
    pub fn sha(&self) -> Option<&str> {
        self.href.rsplit_once("/pact-version/")?.1.split('/').next()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Named {
    pub name: String,
}

#[derive(Serialize, Deserialize)]
pub struct Numbered {
    pub number: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Dated {
    pub created_at: Moment,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Environment {
    pub uuid: String,
    pub name: String,
    pub display_name: Option<String>,
    pub production: bool,
    pub contacts: Option<Value>,
    pub created_at: Moment,
    pub updated_at: Option<Moment>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Application {
    pub name: String,
    pub display_name: Option<String>,
    pub repository_url: Option<String>,
    pub repository_name: Option<String>,
    pub repository_namespace: Option<String>,
    pub main_branch: Option<String>,
    pub created_at: Moment,
    pub updated_at: Option<Moment>,
    #[serde(rename = "_embedded", default)]
    pub embedded: Names,
}

/// What applications and versions embed. An empty list may be left out.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Names {
    pub labels: Vec<Named>,
    pub branch_versions: Vec<Named>,
    pub tags: Vec<Named>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Branch {
    pub name: String,
    pub created_at: Moment,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Version {
    pub number: String,
    pub build_url: Option<String>,
    pub created_at: Moment,
    #[serde(rename = "_embedded", default)]
    pub embedded: Names,
    #[serde(rename = "_links")]
    pub links: VersionLinks,
}

#[derive(Deserialize)]
pub struct VersionLinks {
    #[serde(rename = "pb:pact-versions", default)]
    pub pacts: Vec<Link>,
    #[serde(rename = "pb:deployed-environments", default)]
    pub deployments: Vec<Link>,
    #[serde(rename = "pb:released-environments", default)]
    pub releases: Vec<Link>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Placement {
    pub uuid: String,
    pub application_instance: Option<String>,
    pub created_at: Moment,
    #[serde(alias = "undeployedAt", alias = "supportEndedAt")]
    pub ended_at: Option<Moment>,
    #[serde(rename = "_embedded")]
    pub embedded: Placed,
}

#[derive(Serialize, Deserialize)]
pub struct Placed {
    pub pacticipant: Named,
    pub version: Numbered,
    pub environment: Identified,
}

#[derive(Serialize, Deserialize)]
pub struct Identified {
    pub uuid: String,
}

#[derive(Deserialize)]
pub struct Integration {
    pub consumer: Named,
    pub provider: Named,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ListedPact {
    pub created_at: Moment,
    #[serde(rename = "_embedded")]
    pub embedded: Publisher,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Publisher {
    pub consumer_version: Numbered,
}

#[derive(Deserialize)]
pub struct Linked<T> {
    #[serde(rename = "_links")]
    pub links: T,
}

#[derive(Deserialize)]
pub struct PactLinks {
    #[serde(rename = "pb:pact-version")]
    pub content: Link,
}

#[derive(Deserialize)]
pub struct WebhookLinks {
    #[serde(rename = "pb:webhooks", default)]
    pub webhooks: Vec<Link>,
}

#[derive(Deserialize)]
pub struct OwnLink {
    #[serde(rename = "self")]
    pub own: Link,
}

#[derive(Deserialize)]
pub struct Matrix {
    summary: Summary,
    pub matrix: Vec<Row>,
}

#[derive(Deserialize)]
struct Summary {
    deployable: Option<bool>,
}

impl Matrix {
    pub fn verdict(&self) -> Verdict {
        match self.summary.deployable {
            Some(true) => Verdict::Yes,
            Some(false) => Verdict::No,
            None => Verdict::Unknown,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub consumer: Party,
    pub provider: Party,
    pub verification_result: Option<Verification>,
}

#[derive(Deserialize)]
pub struct Party {
    pub name: String,
    version: Option<Numbered>,
}

impl Party {
    pub fn number(&self) -> Option<&str> {
        self.version.as_ref().map(|version| version.number.as_str())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    pub success: bool,
    pub verified_at: Moment,
    #[serde(rename = "_links")]
    pub links: OwnLink,
}

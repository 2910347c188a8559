//! A provider's OpenAPI document, and who uses what in it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Notice;
use crate::{ContractKind, Digest, gate::Outcome};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DocumentPublication {
    /// Swagger 2, OpenAPI 3.0 or OpenAPI 3.1, as JSON or YAML.
    pub document: String,
    /// Until these are reported as passed, the document gives no yes.
    pub tests: Option<OwnTests>,
    pub branch: Option<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    pub build_url: Option<String>,
    /// The commit that the version was built from.
    pub commit: Option<String>,
}

/// The provider's own tests, which show that it does what its document says.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OwnTests {
    pub success: bool,
    /// The tool that ran them.
    pub verifier: Option<String>,
    pub verifier_version: Option<String>,
    /// What it printed.
    pub output: Option<String>,
    pub content_type: Option<String>,
    /// Such as `junit`.
    pub format: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DocumentReceipt {
    pub digest: Digest,
    /// With the consumers' contracts that are live or recent.
    pub comparisons: Vec<Compared>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Compared {
    pub consumer: String,
    /// The newest of those that have this contract.
    pub version: String,
    pub kind: ContractKind,
    /// Of the document alone, whatever became of the provider's own tests.
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PublishedDocument {
    pub digest: Digest,
    pub document: String,
    pub tests: Option<OwnTests>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UsageQuery {
    /// Without it, the consumers that are live in any environment count.
    pub environment: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProviderUsage {
    /// The provider version whose document was used.
    pub document_version: Option<String>,
    #[serde(flatten)]
    pub usage: Usage,
    /// Who may use more than is listed.
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    /// By path and method. With a document, also those that nobody uses.
    pub operations: Vec<OperationUsage>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OperationUsage {
    pub method: String,
    /// The document's template, or else the path in the contract.
    pub path: String,
    pub consumers: BTreeSet<ConsumerVersion>,
    pub fields: Vec<FieldUsage>,
    /// The declared fields that no contract names. Absent where that cannot be told:
    /// no document has the operation, or a contract reads it with formulas or not as JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unused_fields: Option<Vec<ResponseField>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FieldUsage {
    #[serde(flatten)]
    pub field: ResponseField,
    pub consumers: BTreeSet<ConsumerVersion>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct ResponseField {
    /// `200`, or a document's `2XX` or `DEFAULT`.
    pub status: String,
    /// As in `$.items[*].name`.
    pub field: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct ConsumerVersion {
    pub consumer: String,
    pub version: String,
}

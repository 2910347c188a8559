//! Webhook deliveries, secrets and commit statuses.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ContractKind, Digest, Fault};

/// An enum that is spelt the same in JSON, in the database and on the command line.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
        pub enum $name { $(#[serde(rename = $word)] $variant),+ }

        impl $name {
            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl std::str::FromStr for $name {
            type Err = Fault;

            fn from_str(word: &str) -> Result<Self, Fault> {
                match word.to_ascii_lowercase().as_str() {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(Fault::new("", format!("`{word}` is not one of {}", [$($word),+].join(", ")))),
                }
            }
        }

        impl TryFrom<String> for $name {
            type Error = Fault;

            fn try_from(word: String) -> Result<Self, Fault> {
                word.parse()
            }
        }

        impl From<$name> for String {
            fn from(value: $name) -> Self {
                value.word().to_owned()
            }
        }
    };
}

words! {
    /// What a webhook can be told of.
    Topic {
        Published = "contract_published",
        ContentChanged = "contract_content_changed",
        RequiresVerification = "contract_requiring_verification_published",
        Verified = "provider_verification_published",
        Succeeded = "provider_verification_succeeded",
        Failed = "provider_verification_failed",
        Deprecated = "deprecation_published",
        VerdictChanged = "verdict_changed",
    }
}

words! {
    DeliveryState {
        Queued = "queued",
        Retrying = "retrying",
        Delivered = "delivered",
        Failed = "failed",
    }
}

words! {
    /// The software that hosts a repository.
    CodeHost {
        GitHub = "github",
        GitLab = "gitlab",
        Bitbucket = "bitbucket",
        BitbucketDataCenter = "bitbucket-data-center",
    }
}

words! {
    CommitState {
        Pending = "pending",
        Success = "success",
        Failure = "failure",
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSecret {
    pub value: String,
    /// Where it may be sent: `host`, `host:port` or `*.domain`.
    pub hosts: Vec<String>,
}

/// All that can be read of a secret.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SecretSummary {
    pub name: String,
    pub hosts: Vec<String>,
    pub updated_at: DateTime<Utc>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewRepository {
    /// Its web page or clone URL.
    pub url: String,
    /// The name of the secret that holds the token.
    pub secret: String,
    /// Needed unless the URL is on github.com, ghe.com, gitlab.com or bitbucket.org.
    pub kind: Option<CodeHost>,
    /// The root of the host's API, if it is not in the usual place.
    pub api_url: Option<String>,
    /// Sends the token as this user's password, as Atlassian API tokens need.
    pub username: Option<String>,
    /// Asks can-i-deploy to all of these, instead of can-i-merge.
    #[serde(default)]
    pub environments: Vec<String>,
    /// The default is `contract-broker/APPLICATION`.
    pub status_name: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RepositorySummary {
    pub application: String,
    pub kind: CodeHost,
    /// The repository in the host's API.
    pub endpoint: String,
    pub secret: String,
    pub environments: Vec<String>,
    pub status_name: String,
    /// The end of a rate limit that is in force.
    pub paused_until: Option<DateTime<Utc>>,
    /// Newest first.
    pub statuses: Vec<StatusSummary>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct StatusSummary {
    pub commit: String,
    pub version: String,
    pub wanted: CommitState,
    /// What the host is known to show.
    pub sent: Option<CommitState>,
    pub description: String,
    /// Why the last attempt failed.
    pub error: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Commit {
    /// All 40 or 64 hexadecimal digits.
    pub sha: String,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeliveryQuery {
    /// A webhook's uuid.
    pub webhook: Option<String>,
    pub state: Option<DeliveryState>,
    /// From 1 to 1000; the default is 50.
    pub limit: Option<u16>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeliverySummary {
    pub uuid: String,
    pub webhook: String,
    /// The method and the host.
    pub target: String,
    pub event: Topic,
    /// The versions, or the name, that the event is about.
    pub subject: String,
    /// Whether somebody asked for it.
    pub is_manual: bool,
    pub state: DeliveryState,
    pub attempts: u32,
    pub created_at: DateTime<Utc>,
    pub next_attempt_at: Option<DateTime<Utc>>,
    /// Each attempt's request and response, with secrets masked. Lists leave it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OutstandingQuery {
    pub consumer: Option<String>,
    pub provider: Option<String>,
}

/// A contract that a provider version on the main branch, or a live one, has yet to verify.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Outstanding {
    pub consumer: String,
    /// The newest version with this content.
    pub consumer_version: String,
    pub kind: ContractKind,
    pub digest: Digest,
    pub provider: String,
    pub provider_version: String,
    /// Why this provider version matters.
    pub reasons: Vec<String>,
    pub build: BuildState,
}

words! {
    /// Whether a provider's build has been asked for a verification.
    BuildState {
        Triggered = "triggered",
        TriggerFailed = "trigger-failed",
        NotTriggered = "not-triggered",
        NoWebhook = "no-webhook",
    }
}

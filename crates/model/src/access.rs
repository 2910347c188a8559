//! Who is asking, and what they may do.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Each role includes the ones before it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Asks questions.
    Read,
    /// Does what pipelines do: publishes, reports results and records deployments.
    Write,
    /// Also deletes, overrides and configures.
    Admin,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Admin => "admin",
        })
    }
}

impl FromStr for Role {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let known =
            [Self::Read, Self::Write, Self::Admin].into_iter().find(|it| it.to_string() == word);
        known.ok_or_else(|| format!("`{word}` is not a role; there are read, write and admin"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Caller {
    /// What the audit log and decisions call them.
    pub name: String,
    pub role: Role,
    /// The only applications that they may write for; all of them if empty.
    #[serde(default)]
    pub applications: Vec<String>,
    /// The only environments that they may record deployments and releases in; all if empty.
    #[serde(default)]
    pub environments: Vec<String>,
}

impl Caller {
    pub const ANONYMOUS: &str = "anonymous";

    pub fn unlimited(name: impl Into<String>, role: Role) -> Self {
        Self { name: name.into(), role, applications: Vec::new(), environments: Vec::new() }
    }

    pub fn covers_application(&self, name: &str) -> bool {
        covers(&self.applications, name)
    }

    pub fn covers_environment(&self, name: &str) -> bool {
        covers(&self.environments, name)
    }
}

fn covers(limit: &[String], name: &str) -> bool {
    limit.is_empty() || limit.iter().any(|allowed| allowed == name)
}

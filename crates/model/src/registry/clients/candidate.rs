//! How a verifier, and nobody else, reaches a profile that is not enabled yet.
//!
//! The broker derives a token from a secret of its own and hands it to `verify`. The bundle holds
//! only the token's digest, so a service can check the header in-process, while reading the bundle
//! is no help in writing the header.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Digest,
    registry::{Profile, Status, WEB},
    schema::SchemaName,
};

pub const CANDIDATE_HEADER: &str = "X-Contract-Candidate";

/// The revision of a profile that waits to be enabled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Candidate {
    pub capabilities: BTreeSet<SchemaName>,
    /// The status in the profile's file. `pending` there holds it back.
    pub status: Status,
    /// The digest of the header that reaches this revision.
    pub header_digest: Digest,
}

impl Profile {
    /// What `verify` sends in [`CANDIDATE_HEADER`] to reach the revision that waits, if one does.
    pub fn candidate_header(&self, secret: &str) -> Option<String> {
        self.candidate.as_ref().map(|_| header(self, secret))
    }
}

impl Candidate {
    /// For a profile as its file declares it.
    pub(in crate::registry) fn of(declared: &Profile, secret: &str) -> Self {
        Self {
            capabilities: declared.capabilities.clone(),
            status: declared.lifecycle.status,
            header_digest: Digest::of(header(declared, secret)),
        }
    }
}

fn header(profile: &Profile, secret: &str) -> String {
    let revision = profile.revision();
    format!("{}:{revision}:{}", profile.name, Digest::of_json(&(secret, revision)))
}

/// The capabilities that a header opens in this profile.
pub(super) fn opened<'a>(profile: &'a Profile, header: &str) -> Option<&'a BTreeSet<SchemaName>> {
    if header.split(':').next()? != profile.name {
        return None;
    }
    match &profile.candidate {
        Some(candidate) if Digest::of(header) == candidate.header_digest => {
            Some(&candidate.capabilities)
        }
        _ if profile.platform == WEB && profile.lifecycle.status.is_enabled() => {
            Some(&profile.capabilities)
        }
        _ => None,
    }
}

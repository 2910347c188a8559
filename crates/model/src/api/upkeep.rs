//! Clean-up, and renaming and merging applications.

use std::{collections::BTreeMap, fmt, num::NonZeroU32};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::count;

/// What to keep, besides what is never removed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Rules {
    /// Keep versions that were created, or were live, within this many days.
    pub keep_days: u16,
    /// Keep this many of the newest versions of each application, and of its main branch.
    pub keep_latest: NonZeroU32,
    /// Remove at most this many versions in one run.
    pub limit: NonZeroU32,
}

impl Rules {
    pub const DEFAULT: Self = Self {
        keep_days: 90,
        keep_latest: NonZeroU32::new(10).unwrap(),
        limit: NonZeroU32::new(100_000).unwrap(),
    };
}

impl Default for Rules {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// What a clean-up removed, or would remove.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Removal {
    pub preview: bool,
    /// The numbers of each application's versions, oldest first.
    pub versions: BTreeMap<String, Vec<String>>,
    /// Contracts' contents that no version has any more. A preview does not count them.
    pub contents: usize,
    /// The same for providers' OpenAPI documents.
    pub documents: usize,
    /// Whether the run stopped at its limit, so that another may find more.
    pub reached_limit: bool,
}

impl Removal {
    pub fn version_count(&self) -> usize {
        self.versions.values().map(Vec::len).sum()
    }
}

impl fmt::Display for Removal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (application, numbers) in &self.versions {
            writeln!(f, "{application}: {}", count(numbers.len(), "version"))?;
        }
        let versions = count(self.version_count(), "version");
        if self.preview {
            write!(f, "Would remove {versions}. Nothing was removed; add --apply for that.")?;
        } else {
            let contents = count(self.contents, "unused contract");
            let documents = count(self.documents, "unused OpenAPI document");
            write!(f, "Removed {versions}, {contents} and {documents}.")?;
        }
        if self.reached_limit {
            write!(f, "\nThat is the limit of one run; another may find more.")?;
        }
        Ok(())
    }
}

/// The name that an application is to have.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Destination {
    pub name: String,
}

/// What a rename or a merge changed, where files or pipelines must follow.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Moved {
    pub name: String,
    /// How many versions the old name had.
    pub versions: i64,
    /// The profiles that named it as their provider.
    pub profiles: Vec<String>,
    /// The tokens whose limits named it.
    pub tokens: Vec<String>,
}

//! What a pact's link remembers from its selection, until the verifier posts its result.

use std::fmt;

use contract_store::Id;
use itertools::Itertools;

const WORK_IN_PROGRESS: &str = "wip";
/// Keeps links short when hundreds of live versions share one pact.
const MOST_VERSIONS: usize = 20;

#[derive(Default)]
pub struct Metadata {
    /// The consumer versions that the pact was selected for, oldest first.
    pub versions: Vec<Id>,
    pub is_work_in_progress: bool,
}

impl Metadata {
    /// Whatever is not ours, such as the metadata of a link from another broker, is passed over.
    pub fn parse(segment: &str) -> Self {
        let parts = || segment.split('-');
        Self {
            versions: parts()
                .filter_map(|part| part.parse().ok())
                .unique()
                .take(MOST_VERSIONS)
                .collect(),
            is_work_in_progress: parts().contains(WORK_IN_PROGRESS),
        }
    }
}

impl fmt::Display for Metadata {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.versions.iter().tail(MOST_VERSIONS).format("-"))?;
        if self.is_work_in_progress { write!(f, "-{WORK_IN_PROGRESS}") } else { Ok(()) }
    }
}

//! What the source holds, without the large bodies, which wait among the notes.

use chrono::{DateTime, Utc};
use contract_store::{ApplicationDetails, EnvironmentDetails, PlacementKind, RefKind};

pub type Moment = DateTime<Utc>;

pub struct History {
    pub environments: Vec<Environment>,
    pub applications: Vec<Application>,
    /// Oldest first.
    pub placements: Vec<Placement>,
    pub integrations: Vec<Integration>,
}

pub struct Environment {
    pub uuid: String,
    pub details: EnvironmentDetails,
    pub created_at: Moment,
    pub updated_at: Moment,
}

pub struct Application {
    pub name: String,
    pub details: ApplicationDetails,
    pub created_at: Moment,
    pub updated_at: Moment,
    pub labels: Vec<(String, Moment)>,
    pub branches: Vec<(String, Moment)>,
    /// Oldest first.
    pub versions: Vec<Version>,
}

pub struct Version {
    pub number: String,
    pub build_url: Option<String>,
    pub created_at: Moment,
    pub memberships: Vec<(RefKind, String, Moment)>,
}

pub struct Placement {
    pub uuid: String,
    pub kind: PlacementKind,
    pub environment: String,
    pub application: String,
    pub version: String,
    pub instance: Option<String>,
    pub created_at: Moment,
    pub ended_at: Option<Moment>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pair {
    pub consumer: String,
    pub provider: String,
}

pub struct Integration {
    pub pair: Pair,
    pub publications: Vec<Publication>,
    /// Oldest first.
    pub results: Vec<Verification>,
}

pub struct Publication {
    pub version: String,
    /// The source's digest of the content.
    pub sha: String,
    pub created_at: Moment,
}

pub struct Verification {
    /// The source numbers its results in the order in which they came.
    pub number: u64,
    pub sha: String,
    pub provider_version: String,
    pub success: bool,
    pub created_at: Moment,
}

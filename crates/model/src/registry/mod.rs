//! Schemas and capability profiles, with their lifecycles.
//!
//! [`Files`] are read into a [`Registry`]. A [`Resolver`] finds a client's profile in it, and a
//! [`Catalog`] holds events against that profile. [`Plan`], [`Enablement`], [`Deprecation`] and
//! [`Retirement`] decide how it may change, from facts that the caller gathers.

pub mod answers;
mod bundle;
mod clients;
mod consistency;
mod events;
mod files;
mod library;
mod lifecycle;
#[cfg(test)]
mod testing;

pub use bundle::{Kind, Profile, Registry, Schema, TEXT_ONLY, WEB};
pub use clients::{
    CANDIDATE_HEADER, Candidate, Client, ClientVersion, Observation, PLATFORM_HEADER, Reason,
    Resolution, Resolver, Tally, VERSION_HEADER,
};
pub use events::{
    Action, Catalog, Downgrade, EmissionReport, Event, Example, FallbackText, FilteredHistory,
    Finding, HistoryChange, Pointer, Problem, Step, Validate,
};
pub use files::{File, Files, Published};
pub use library::{Library, Pin, PinnedProfile, PinnedProfiles, Role};
pub use lifecycle::{
    Change, Compatibility, Dependant, Deprecation, Enablement, Evidence, Facts, FixtureEvidence,
    Lifecycle, LiveVersion, Missing, Need, Plan, Questions, RECENT_DAYS, Retirement, Status,
    Transition, Usage,
};

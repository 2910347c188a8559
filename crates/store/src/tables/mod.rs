//! The queries, and the rows that they give: one file for each concept.

mod applications;
pub(crate) mod contents;
mod environments;
mod integrations;
mod labels;
mod passes;
pub(crate) mod placements;
mod publications;
mod refs;
mod results;
mod versions;

pub use applications::{Application, ApplicationDetails};
pub use contents::Content;
pub use environments::{Environment, EnvironmentDetails};
pub use integrations::Integration;
pub use labels::Label;
pub use passes::Pass;
pub use placements::Placement;
pub use publications::{Among, Publication};
pub use refs::{Membership, Ref};
pub use results::Verification;
pub use versions::Version;

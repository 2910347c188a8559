pub mod applications;
pub mod environments;
pub mod index;
pub mod integrations;
pub mod matrix;
pub mod pact_lists;
pub mod pacts;
pub mod placements;
pub mod publishing;
pub mod refs;
pub mod results;
pub mod selection;
pub mod versions;

use contract_store::RefKind;

/// The branch or the tag that a path names.
fn named_ref(branch: Option<String>, tag: Option<String>) -> Option<(RefKind, String)> {
    branch.map(|name| (RefKind::Branch, name)).or(tag.map(|name| (RefKind::Tag, name)))
}

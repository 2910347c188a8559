//! Clean-up of old history, and renaming and merging applications.

pub mod clean_up;
mod conflicts;
mod keeping;
pub mod merging;
mod names;
mod refusals;

//! Clean-up, renaming and merging.

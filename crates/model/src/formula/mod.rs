//! The formula language of `requires` and `ensures`.

//! The one integration test binary.

mod compat;
mod registry;
mod support;
mod verify;

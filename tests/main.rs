//! The one integration test binary.

mod access;
mod broker;
mod compat;
mod deliveries;
mod gate;
mod import;
mod management;
mod openapi;
mod registry;
mod support;
mod ui;
mod verify;

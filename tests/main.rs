//! The one integration test binary.

mod access;
mod broker;
mod compat;
mod deliveries;
mod explore;
mod faults;
mod gate;
mod import;
mod management;
mod openapi;
mod registry;
mod sequences;
mod support;
mod ui;
mod upkeep;
mod verify;

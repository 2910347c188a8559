//! Runs contracts against a provider.
//!
//! A [`Loader`] turns pacts and fixture sets into [`Contract`]s. A [`Plan`] makes cases of them,
//! one for each variant, and runs those through the one HTTP executor. It returns a [`Report`],
//! which the functions of [`report`] render. Nothing here prints, or knows of a broker.

mod chaos;
mod context;
mod contract;
pub mod explore;
mod fixture;
mod guard;
mod http;
pub mod mock;
mod names;
mod openapi;
mod outcome;
mod pact;
mod plan;
pub mod record;
pub mod report;
mod run;
mod secrets;
mod settings;

pub use self::{
    chaos::{Chaos, Mishap},
    contract::{Contract, Loader, Original},
    guard::is_same_place,
    http::{Headers, Server},
    outcome::{Mismatch, Outcome, SkippedTier, Status},
    plan::{Filter, Plan},
    report::Report,
    secrets::{MASK, without_credentials},
    settings::{Scope, Settings, StateChange},
};

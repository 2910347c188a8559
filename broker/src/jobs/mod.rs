//! Work in the background.

use std::error::Error;

use contract_store::Store;

use crate::{Database, http::Links};

#[derive(clap::Args)]
#[group(skip)]
pub struct Settings {}

pub struct Jobs;

impl Jobs {
    pub fn start(_: Settings, _: &Database, _: Store, _: Links) -> Result<Self, Box<dyn Error>> {
        Ok(Self)
    }
}

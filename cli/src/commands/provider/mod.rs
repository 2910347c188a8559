//! What a provider's team does with its OpenAPI document.

pub mod publish;
mod usage;

use crate::{Context, failure::Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Publish a provider's OpenAPI document, with the result of its own tests
    PublishProviderContract(Box<publish::Arguments>),
    /// List who uses each of a provider's operations and response fields
    Usage(usage::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        match self {
            Self::PublishProviderContract(arguments) => arguments.run(context),
            Self::Usage(arguments) => arguments.run(context),
        }
    }
}

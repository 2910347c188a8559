//! One module for each command, or for each family of commands.

mod registry;
mod schema;
mod verify;

use crate::{Context, failure::Result};

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Verify(verify::Command),
    #[command(flatten)]
    Schema(schema::Command),
    #[command(flatten)]
    Registry(registry::Command),
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        match self {
            Self::Verify(command) => command.run(context),
            Self::Schema(command) => command.run(context),
            Self::Registry(command) => command.run(context),
        }
    }
}

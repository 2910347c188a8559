//! One module for each command, or for each family of commands.

mod deliveries;
mod explore;
mod gate;
mod lock;
mod management;
mod provider;
mod publish;
mod registry;
mod schema;
mod upkeep;
mod utilities;
mod verify;

use crate::{Context, failure::Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Publish pacts, fixture sets and schemas, all or none of them
    Publish(publish::Arguments),
    /// Check a provider against its consumers' contracts
    Verify(Box<verify::Arguments>),
    #[command(flatten)]
    Gate(gate::Command),
    #[command(flatten)]
    Schema(schema::Command),
    #[command(flatten)]
    Provider(provider::Command),
    #[command(flatten)]
    Registry(registry::Command),
    #[command(flatten)]
    Upkeep(upkeep::Command),
    #[command(flatten)]
    Explore(explore::Command),
    #[command(flatten)]
    Lock(lock::Command),
    #[command(flatten)]
    Management(management::Command),
    #[command(flatten)]
    Deliveries(deliveries::Command),
    #[command(flatten)]
    Utilities(utilities::Command),
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        match self {
            Self::Publish(arguments) => arguments.run(context),
            Self::Verify(arguments) => arguments.run(context),
            Self::Gate(command) => command.run(context),
            Self::Schema(command) => command.run(context),
            Self::Provider(command) => command.run(context),
            Self::Registry(command) => command.run(context),
            Self::Upkeep(command) => command.run(context),
            Self::Explore(command) => command.run(context),
            Self::Lock(command) => command.run(context),
            Self::Management(command) => command.run(context),
            Self::Deliveries(command) => command.run(context),
            Self::Utilities(command) => command.run(context),
        }
    }
}

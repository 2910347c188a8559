//! Commands that answer from the registry: the broker's, or one on disk.

mod emission;
mod history;
mod inputs;
mod lifecycle;
mod resolve;

use crate::{Context, failure::Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Capability profiles
    #[command(subcommand)]
    Profile(Profile),
    /// Stored conversations
    #[command(subcommand)]
    History(History),
    /// Events that a server is about to send
    #[command(subcommand)]
    Emission(Emission),
    /// The broker's schemas and profiles
    #[command(subcommand)]
    Registry(Registry),
    /// List what still needs a schema or profile
    CanIRetire(lifecycle::Named),
}

#[derive(clap::Subcommand)]
pub enum Registry {
    /// Show the status, revisions and history of a schema or profile
    Show(lifecycle::Named),
}

#[derive(clap::Subcommand)]
pub enum Profile {
    /// Find the profile and the capabilities of a client
    Resolve(resolve::Resolve),
    /// Enable a profile in spite of what is missing, on record
    Enable(lifecycle::Enable),
}

#[derive(clap::Subcommand)]
pub enum History {
    /// Make stored events safe for a client, and print them as JSON
    Filter(history::Filter),
}

#[derive(clap::Subcommand)]
pub enum Emission {
    /// Report events that are unknown, deprecated, outside a profile or invalid
    Check(emission::Check),
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        match self {
            Self::Profile(Profile::Resolve(command)) => command.run(context),
            Self::Profile(Profile::Enable(command)) => command.run(context),
            Self::Registry(Registry::Show(entry)) => entry.show(context),
            Self::CanIRetire(entry) => entry.can_i_retire(context),
            Self::History(History::Filter(command)) => command.run(context),
            Self::Emission(Emission::Check(command)) => command.run(context),
        }
    }
}

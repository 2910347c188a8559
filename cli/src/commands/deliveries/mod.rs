//! Webhooks, their deliveries, secrets and commit statuses.

mod history;
mod outstanding;
mod repositories;
mod secrets;
mod webhook_options;
mod webhooks;

use crate::{Context, failure::Result};

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Webhooks(webhooks::Command),
    #[command(flatten)]
    History(history::Command),
    #[command(flatten)]
    Outstanding(outstanding::Command),
    #[command(flatten)]
    Secrets(secrets::Command),
    #[command(flatten)]
    Repositories(repositories::Command),
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        let (broker, printer) = (&context.broker.connect()?, &context.printer);
        match self {
            Self::Webhooks(command) => command.run(broker, printer),
            Self::History(command) => command.run(broker, printer),
            Self::Outstanding(command) => command.run(broker, printer),
            Self::Secrets(command) => command.run(broker, printer),
            Self::Repositories(command) => command.run(broker, printer),
        }
    }
}

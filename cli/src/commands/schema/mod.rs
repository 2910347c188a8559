//! Commands about JSON Schemas.

mod diff;

use crate::{Context, failure::Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Work with JSON Schemas
    #[command(subcommand)]
    Schema(Schema),
}

#[derive(clap::Subcommand)]
pub enum Schema {
    /// Tell whether a change to a schema breaks anyone, with a document that proves it
    Diff(diff::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        let Self::Schema(Schema::Diff(arguments)) = self;
        arguments.run(context)
    }
}

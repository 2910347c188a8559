use crate::{Context, failure::Result};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _context: &Context) -> Result {
        match self {}
    }
}

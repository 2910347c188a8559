use std::error::Error;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> Result<(), Box<dyn Error>> {
        match self {}
    }
}

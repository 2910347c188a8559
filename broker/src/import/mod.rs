//! The commands that move a whole history: in from a Pact Broker, and in and out as files.

mod files;
mod pact_broker;

use std::{error::Error, path::PathBuf};

use clap::ArgGroup;

use crate::Database;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Copy a running Pact Broker, or load an export into an empty database
    Import(Import),
    /// Write everything to a file that either kind of database can import
    Export(Output),
    /// Copy the database to a file, even while it is served
    Backup(Output),
}

#[derive(clap::Args)]
#[command(group(ArgGroup::new("origin").required(true).args(["file", "from"])))]
pub struct Import {
    /// A file that `export` wrote, or - for standard input
    #[arg(conflicts_with_all = ["overwrite", "last"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    database: Database,
    #[command(flatten)]
    options: pact_broker::Options,
}

#[derive(clap::Args)]
pub struct Output {
    /// A file that does not exist yet, or - to write an export to standard output
    file: PathBuf,
    #[command(flatten)]
    database: Database,
}

impl Command {
    pub fn run(self) -> Result<(), Box<dyn Error>> {
        match self {
            Self::Import(Import { file: Some(file), database, .. }) => {
                files::restore(&database.location, &file)
            }
            Self::Import(Import { database, options, .. }) => {
                pact_broker::run(&database.location, options)
            }
            Self::Export(Output { file, database }) => files::export(&database.location, &file),
            Self::Backup(Output { file, database }) => files::backup(&database.location, &file),
        }
    }
}

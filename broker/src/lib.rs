//! `contract-broker`: the server, and the commands that work on its database.
//!
//! `pact` and `api` are the interfaces. They parse a request, call one use case in `app`, and
//! render its answer; `http` holds what they share.

mod access;
mod api;
mod app;
mod error;
mod http;
mod import;
mod jobs;
mod pact;
mod serve;
mod tls;
mod ui;

use std::{error::Error, io, path::Path, process::ExitCode};

use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::serve::Settings;

/// Tells teams whether a version can be deployed without breaking anyone.
#[derive(Parser)]
#[command(name = "contract-broker", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    settings: Settings,
    /// The least severe events to log: error, warn or info
    #[arg(
        long,
        global = true,
        env = "CONTRACT_BROKER_LOG_LEVEL",
        default_value = "info",
        value_name = "LEVEL",
        help_heading = "Logging"
    )]
    log_level: Level,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Run the server (the default)
    Serve(Box<Settings>),
    /// Create, list and revoke tokens, straight in the database
    Token(access::commands::Arguments),
    #[command(flatten)]
    Import(import::Command),
    /// List the old versions that the keep rules would remove, or with --apply remove them
    CleanUp(jobs::clean_up::Arguments),
    /// Print a script that completes commands and flags in a shell
    Completions {
        /// The shell that will read it
        shell: Shell,
    },
}

#[derive(clap::Args)]
struct Database {
    /// An SQLite file, or a postgres:// URL
    #[arg(
        long = "database",
        env = "CONTRACT_BROKER_DATABASE",
        hide_env_values = true,
        global = true
    )]
    #[arg(default_value = "contract-broker.db", value_name = "FILE|URL")]
    location: String,
}

impl Database {
    /// Whether opening it would make a new SQLite file.
    fn is_missing(&self) -> bool {
        !self.location.contains("://") && !Path::new(&self.location).is_file()
    }
}

pub fn main() -> ExitCode {
    let Arguments { command, settings, log_level } = Arguments::parse();
    let levels =
        Targets::new().with_default(log_level.min(Level::WARN)).with_target("contract", log_level);
    tracing_subscriber::fmt()
        .json()
        .flatten_event(true)
        .with_writer(io::stderr)
        .finish()
        .with(levels)
        .init();
    let ended: Result<(), Box<dyn Error>> = match command.unwrap_or(Command::Serve(settings.into()))
    {
        Command::Serve(settings) => serve::run(*settings),
        Command::Token(arguments) => arguments.run(),
        Command::Import(command) => command.run(),
        Command::CleanUp(arguments) => arguments.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut Arguments::command(),
                "contract-broker",
                &mut script,
            );
            io::Write::write_all(&mut io::stdout(), &script).map_err(Into::into)
        }
    };
    ended.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

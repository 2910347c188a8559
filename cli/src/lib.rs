//! `contract-cli`: arguments, the broker's client, and printing.

mod build;
mod client;
mod commands;
mod failure;
mod printer;
mod sources;

use std::env;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::{
    client::BrokerOptions,
    commands::Command,
    printer::{Format, Printer},
};

/// Publishes and verifies contracts, and tells whether a version can be deployed.
#[derive(Parser)]
#[command(name = "contract-cli", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How to print the answer
    #[arg(short, long, global = true, value_enum, default_value_t, help_heading = "Output")]
    output: Format,
    #[command(flatten)]
    broker: BrokerOptions,
}

/// What every command is given besides its own arguments.
struct Context {
    printer: Printer,
    broker: BrokerOptions,
}

impl Arguments {
    /// As `parse`, but without the commands that are not named: copying the global flags into each
    /// of them would take a good part of a short run.
    fn read() -> Self {
        let all = Self::command();
        let Some(named) = env::args_os().nth(1).and_then(|word| all.find_subcommand(word)) else {
            return Self::parse();
        };
        let root = clap::Command::new("contract-cli").args(all.get_arguments()).subcommand(named);
        Self::from_arg_matches(&root.get_matches())
            .unwrap_or_else(|it| it.format(&mut { all }).exit())
    }
}

pub fn main() -> ! {
    let Arguments { command, output, broker } = Arguments::read();
    let context = Context { printer: Printer::new(output), broker };
    let code = match command.run(&context) {
        Ok(answer) => answer.exit_code(),
        Err(failure) => {
            context.printer.failure(&failure);
            failure.exit_code()
        }
    };
    // All output ends in a line break, so none is waiting. The usual exit would give the
    // allocator's pages back one by one.
    signal_hook::low_level::exit(code)
}

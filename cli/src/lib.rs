//! `contract-cli`: arguments, the broker's client, and printing.

mod build;
mod client;
mod commands;
mod failure;
mod printer;
mod sources;

use std::process::ExitCode;

use clap::Parser;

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

pub fn main() -> ExitCode {
    let Arguments { command, output, broker } = Arguments::parse();
    let context = Context { printer: Printer::new(output), broker };
    match command.run(&context) {
        Ok(answer) => answer.into(),
        Err(failure) => {
            context.printer.failure(&failure);
            failure.exit_code()
        }
    }
}

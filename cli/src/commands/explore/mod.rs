//! Other uses of contracts: generated sequences, a mock for consumers, and a recorder.

mod mock;
mod provider;
mod record;
mod sequences;

use std::{
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

use contract_model::fixture::FixtureSet;
use contract_verifier::Server;
use serde_json::json;
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use crate::{
    Context,
    failure::{Failure, Result},
    sources::files,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Look for stateful bugs in a provider, with generated sequences of requests
    Explore(Box<sequences::Arguments>),
    /// Serve contracts as a stub provider, for a consumer's tests
    Mock(mock::Arguments),
    /// Turn the traffic between a consumer and a provider into a fixture set
    Record(Box<record::Arguments>),
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        match self {
            Self::Explore(arguments) => arguments.run(context),
            Self::Mock(arguments) => arguments.run(context),
            Self::Record(arguments) => arguments.run(context),
        }
    }
}

/// Set by the first Ctrl-C or SIGTERM. A second one ends the process at once.
fn interruption() -> Arc<AtomicBool> {
    let is_asked = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, 1, is_asked.clone())
            .and_then(|_| flag::register(signal, is_asked.clone()))
            .expect("these signals can be handled");
    }
    is_asked
}

/// Binds a port on loopback, and prints its URL.
fn listen(port: u16, context: &Context) -> Result<Server> {
    let refused = |error| Failure::Usage(format!("cannot listen on port {port}: {error}"));
    let server = Server::on_loopback(port).map_err(refused)?;
    let url = format!("http://{}", server.address().map_err(refused)?);
    context.printer.answer(&json!({"url": url}), || format!("Listening on {url}"));
    Ok(server)
}

fn save(set: &FixtureSet, path: &Path) -> Result<()> {
    let text = serde_json::to_string_pretty(set).expect("a set has a JSON form") + "\n";
    Ok(files::write(path, &text)?)
}

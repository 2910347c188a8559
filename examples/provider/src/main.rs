use std::{io, net::TcpListener};

use clap::Parser;
use example_provider::Version;

/// The sample provider, `smart-cart-agent`. Provider states are set at /provider-states.
#[derive(Parser)]
struct Arguments {
    /// The port on 127.0.0.1 to listen on
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// Serve a version that breaks the sample consumer
    #[arg(long)]
    breaking: bool,
    /// Ask this broker, over plain HTTP, what each client can handle
    #[arg(long, value_name = "URL")]
    broker: Option<String>,
}

fn main() -> io::Result<()> {
    let Arguments { port, breaking, broker } = Arguments::parse();
    let listener = TcpListener::bind(("127.0.0.1", port))?;
    println!("smart-cart-agent is listening on http://{}", listener.local_addr()?);
    let version = if breaking { Version::Breaking } else { Version::Good };
    example_provider::serve_with(listener, version, broker.as_deref())
}

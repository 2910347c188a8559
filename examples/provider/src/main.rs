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
}

fn main() -> io::Result<()> {
    let Arguments { port, breaking } = Arguments::parse();
    let listener = TcpListener::bind(("127.0.0.1", port))?;
    println!("smart-cart-agent is listening on http://{}", listener.local_addr()?);
    example_provider::serve(listener, if breaking { Version::Breaking } else { Version::Good })
}

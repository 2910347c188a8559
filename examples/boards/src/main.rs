use std::{io, net::TcpListener};

use clap::Parser;
use example_boards::Bug;

/// The sample service `boards`. Its OpenAPI document is at /openapi.yaml.
#[derive(Parser)]
struct Arguments {
    /// The port on 127.0.0.1 to listen on
    #[arg(long, default_value_t = 8081)]
    port: u16,
    /// Switch a bug on
    #[arg(long, value_delimiter = ',')]
    bug: Vec<Bug>,
}

fn main() -> io::Result<()> {
    let Arguments { port, bug } = Arguments::parse();
    let listener = TcpListener::bind(("127.0.0.1", port))?;
    println!("boards is listening on http://{}", listener.local_addr()?);
    example_boards::serve(listener, bug)
}

use std::{io, net::TcpListener};

use clap::Parser;
use example_provider::job_runner::{self, Options};

/// A sample job runner, which takes jobs over HTTP and tells of them over a WebSocket.
#[derive(Parser)]
struct Arguments {
    /// The port on 127.0.0.1 to listen on
    #[arg(long, default_value_t = 8090)]
    port: u16,
    #[command(flatten)]
    options: Options,
}

fn main() -> io::Result<()> {
    let Arguments { port, options } = Arguments::parse();
    let listener = TcpListener::bind(("127.0.0.1", port))?;
    println!("job-runner is listening on http://{}", listener.local_addr()?);
    job_runner::serve(listener, options);
    Ok(())
}

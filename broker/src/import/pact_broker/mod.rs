//! `import --from`. `source` reads the Pact Broker into a `history`, and keeps its downloads where
//! the gate does not look. `mirror` then makes the database match, in one transaction, so that no
//! answer ever rests on half a copy. Last, `comparison` asks both brokers the same questions.

mod comparison;
mod history;
mod mirror;
mod notes;
mod report;
mod source;

use std::sync::Arc;

use contract_store::Store;
use tokio::runtime::Runtime;
use url::Url;

use self::source::Source;
use crate::http::parse_base_url;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "From a Pact Broker")]
pub struct Options {
    /// The Pact Broker to copy. It is only read
    #[arg(long, value_name = "URL", value_parser = parse_base_url)]
    from: Option<Url>,
    /// Its bearer token
    #[arg(long, env = "PACT_BROKER_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    broker_token: Option<String>,
    /// Its user name for basic authentication
    #[arg(long, env = "PACT_BROKER_USERNAME", value_name = "NAME")]
    broker_username: Option<String>,
    /// Its password for basic authentication
    #[arg(long, env = "PACT_BROKER_PASSWORD", hide_env_values = true, value_name = "PASSWORD")]
    broker_password: Option<String>,
    /// How many requests it gets at once
    #[arg(long, default_value_t = 8, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=64))]
    concurrency: u8,
    /// Discard what was recorded here for its applications, instead of refusing
    #[arg(long)]
    overwrite: bool,
    /// If the brokers agree, delete the downloads that are kept for another run
    #[arg(long)]
    last: bool,
}

#[derive(Debug, thiserror::Error)]
enum Error {
    /// The source cannot give this one thing.
    #[error("{0}")]
    Withheld(String),
    #[error("{0}")]
    Stopped(String),
    #[error(transparent)]
    Store(#[from] contract_store::Error),
    #[error(transparent)]
    Broker(#[from] crate::error::Error),
}

type Result<T, E = Error> = std::result::Result<T, E>;

pub fn run(database: &str, options: Options) -> Result<(), Box<dyn std::error::Error>> {
    let source = Source::new(&options, Store::open(database)?)?;
    let ended = Runtime::new()?.block_on(move_in(&source, &options));
    Ok(ended.map_err(|error| report::printable(&error.to_string()))?)
}

async fn move_in(source: &Source, options: &Options) -> Result<()> {
    let (store, overwrite) = (&source.store, options.overwrite);
    let history = source.history().await.map_err(|error| {
        Error::Stopped(format!("{error}\nNo answer here has changed. Run this again to go on."))
    })?;
    let history = Arc::new(history);
    eprintln!("Storing the history");
    let stored = history.clone();
    store.write(move |db| mirror::apply(db, &stored, overwrite)).await?;
    report::brought(&history, &source.omissions());
    let answers = comparison::compare(source, &history).await.map_err(|error| {
        Error::Stopped(format!("the history is imported, but was not compared: {error}"))
    })?;
    report::compared(&answers)?;
    if options.last {
        store.write(|db| db.delete_import_notes()).await?;
    }
    Ok(())
}

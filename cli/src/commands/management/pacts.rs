use std::path::PathBuf;

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, value::RawValue};

use super::{Outcome, field, items, name, table};
use crate::{client::Broker, failure::Result, printer, sources::files};

/// What a file's name does not take from a user's text.
const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'+');

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the latest pact of each consumer and provider
    ListLatestPactVersions,
    /// List a provider's pacts, or download them
    GetPacts(Search),
    /// The states that consumers expect a provider to set up
    #[command(subcommand)]
    ProviderStates(States),
}

#[derive(clap::Args)]
pub struct Search {
    /// The provider's name
    #[arg(long, value_parser = name)]
    provider: String,
    /// Only this consumer's
    #[arg(long, value_parser = name)]
    consumer: Option<String>,
    /// The consumers' branch [default: each one's main branch]
    #[arg(long, value_parser = name)]
    branch: Option<String>,
    /// Only the latest of each consumer
    #[arg(long)]
    latest: bool,
    /// Save each as CONSUMER-PROVIDER-VERSION.json
    #[arg(long)]
    download: bool,
    /// Where to save them
    #[arg(long, value_name = "FOLDER", default_value = "pacts")]
    download_dir: PathBuf,
}

#[derive(clap::Subcommand)]
pub enum States {
    /// List the states, by default those of the consumers' main branches
    List {
        /// The provider's name
        #[arg(long, value_parser = name)]
        provider: String,
        /// Those of this branch of the consumers
        #[arg(long, conflicts_with = "environment", value_parser = name)]
        branch: Option<String>,
        /// Those of the consumers that are live here
        #[arg(long, value_parser = name)]
        environment: Option<String>,
        /// The same as --output json
        #[arg(long)]
        json: bool,
    },
}

impl Command {
    pub(super) fn asks_for_json(&self) -> bool {
        matches!(self, Self::ProviderStates(States::List { json: true, .. }))
    }

    pub(super) fn run(self, broker: &Broker) -> Result<Outcome> {
        match self {
            Self::ListLatestPactVersions => {
                let list: Value = broker.get(broker.url(&["pacts", "latest"]))?;
                let columns = [
                    ("Consumer", "/_embedded/consumer/name"),
                    ("Version", "/_embedded/consumer/_embedded/version/number"),
                    ("Provider", "/_embedded/provider/name"),
                    ("Published", "/createdAt"),
                ];
                Outcome::of(table(items(&list, "/pacts"), columns), list)
            }
            Self::GetPacts(search) => search.run(broker),
            Self::ProviderStates(States::List { provider, branch, environment, .. }) => {
                let mut path = vec!["pacts", "provider", &provider, "provider-states"];
                path.extend(branch.iter().flat_map(|name| ["branch", name]));
                path.extend(environment.iter().flat_map(|name| ["environment", name]));
                let list: Value = broker.get(broker.url(&path))?;
                let rows = items(&list, "/providerStates").iter().map(|state| {
                    let mut consumers = items(state, "/consumers").iter().map(|it| field(it, ""));
                    [field(state, "/name"), field(state, "/params"), consumers.join(", ")]
                });
                Outcome::of(printer::table(["State", "Parameters", "Consumers"], rows), list)
            }
        }
    }
}

impl Search {
    fn run(self, broker: &Broker) -> Result<Outcome> {
        let mut path = vec!["pacts", "provider", &self.provider, "branch"];
        path.extend(self.branch.as_deref().into_iter().chain(self.latest.then_some("latest")));
        if let Some(consumer) = &self.consumer {
            path.splice(3..3, ["consumer", consumer]);
            // Without this the path would name the latest pact itself, not a list of it.
            path.extend(self.latest.then_some("versions"));
        }
        let list: Value = broker.get(broker.url(&path))?;
        let mut rows = Vec::new();
        for link in items(&list, "/_links/pb:pacts") {
            let [consumer, href] = ["/name", "/href"].map(|pointer| field(link, pointer));
            let last_segment = href.rsplit('/').next().unwrap_or_default();
            let version = percent_decode_str(last_segment).decode_utf8_lossy().into_owned();
            let place = if self.download { self.save(broker, &consumer, &version)? } else { href };
            rows.push([consumer, version, place]);
        }
        Outcome::of(printer::table(["Consumer", "Version", "Pact"], rows), list)
    }

    /// Gives the file's path. The pact is never parsed, so its numbers stay exact.
    fn save(&self, broker: &Broker, consumer: &str, version: &str) -> Result<String> {
        let provider = self.provider.as_str();
        let path = ["pacts", "provider", provider, "consumer", consumer, "version", version];
        let pact: Box<RawValue> = broker.get(broker.url(&path))?;
        let parts = [consumer, provider, version].map(|part| utf8_percent_encode(part, UNSAFE));
        // A leading dot would hide the file.
        let stem = parts.iter().join("-");
        let stem = stem.strip_prefix('.').map_or(stem.clone(), |rest| format!("%2E{rest}"));
        let file = self.download_dir.join(stem + ".json");
        files::write(&file, pact.get())?;
        Ok(file.display().to_string())
    }
}

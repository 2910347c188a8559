use std::{
    fs,
    path::{self, PathBuf},
    time::Duration,
};

use clap::value_parser;

use super::{Courier, clean_up::Keep};
use crate::app::deliveries::{
    queue::Retries,
    safety::{Guard, HostPattern, Safeguards, Vault},
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Settings {
    /// A host that webhooks and commit statuses may call although it is private or has no TLS:
    /// host, host:port or *.domain. May be repeated
    #[arg(long = "webhook-allow-host", env = "CONTRACT_BROKER_WEBHOOK_ALLOW_HOST")]
    #[arg(value_name = "HOST", value_parser = parse_hosts)]
    allowed_hosts: Vec<Hosts>,
    /// How long a webhook's or a code host's answer may take
    #[arg(long, env = "CONTRACT_BROKER_WEBHOOK_TIMEOUT", value_name = "SECONDS")]
    #[arg(default_value_t = 15, value_parser = value_parser!(u16).range(1..=300))]
    webhook_timeout: u16,
    /// The waits between attempts, in seconds
    #[arg(long, env = "CONTRACT_BROKER_WEBHOOK_RETRY_SCHEDULE", value_name = "SECONDS,...")]
    #[arg(default_value = "5,30,120,600,1800,3600,7200,21600", value_parser = parse_retries)]
    webhook_retry_schedule: Retries,
    /// The key that encrypts secrets: 32 characters or more. Older keys may follow, after spaces
    /// [default: from a file that the broker makes beside an SQLite database]
    #[arg(long, env = "CONTRACT_BROKER_SECRET_KEY", hide_env_values = true, value_name = "KEY")]
    secret_key: Option<String>,
    /// A file that holds the key
    #[arg(long, env = "CONTRACT_BROKER_SECRET_KEY_FILE", value_name = "FILE")]
    #[arg(conflicts_with = "secret_key")]
    secret_key_file: Option<PathBuf>,
    /// Remove old versions once a day, by the keep rules
    #[arg(long, env = "CONTRACT_BROKER_CLEAN_UP")]
    pub(super) clean_up: bool,
    #[command(flatten)]
    pub(super) keep: Keep,
}

#[derive(Clone)]
struct Hosts(Vec<HostPattern>);

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ' ']).filter(|item| !item.is_empty())
}

fn parse_hosts(list: &str) -> Result<Hosts, String> {
    items(list).map(str::parse).collect::<Result<_, _>>().map(Hosts)
}

fn parse_retries(list: &str) -> Result<Retries, String> {
    let waits = items(list).map(|item| match item.parse::<u32>() {
        Ok(seconds) => Ok(Duration::from_secs(seconds.into())),
        Err(_) => Err(format!("`{item}` is not a number of seconds")),
    });
    waits.collect::<Result<_, _>>().map(Retries)
}

impl Settings {
    pub(super) fn courier(self, database: &str) -> Result<Courier, String> {
        let vault = self.vault(database)?;
        let allowed = self.allowed_hosts.into_iter().flat_map(|hosts| hosts.0).collect();
        let safeguards = Safeguards { guard: Guard { allowed }, vault };
        let timeout = Duration::from_secs(self.webhook_timeout.into());
        Ok(Courier::new(safeguards, timeout, self.webhook_retry_schedule))
    }

    fn vault(&self, database: &str) -> Result<Vault, String> {
        if let Some(file) = &self.secret_key_file {
            let unreadable = |error| format!("cannot read {}: {error}", file.display());
            return Vault::with_keys(&fs::read_to_string(file).map_err(unreadable)?);
        }
        if let Some(keys) = self.secret_key.as_deref().filter(|keys| !keys.is_empty()) {
            return Vault::with_keys(keys);
        }
        let is_beside_database = !database.contains("://");
        let name = if is_beside_database { database } else { "contract-broker" };
        let path = path::absolute(format!("{name}.key")).map_err(|error| error.to_string())?;
        Ok(Vault::OwnFile { path, is_beside_database })
    }
}

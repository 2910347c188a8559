use std::io::{self, IsTerminal};

use contract_model::api::deliveries::{NewSecret, SecretSummary};
use reqwest::Method;
use serde_json::json;

use crate::{
    client::Broker,
    failure::{Answer, Failure, Result},
    printer::{Plain, Printer, table},
    sources::files,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Store a secret for webhooks and commit statuses. Its value is read from standard input
    SetSecret {
        /// What webhooks and repositories call it
        #[arg(long)]
        name: String,
        /// Where it may be sent: host, host:port or *.domain. May be repeated
        #[arg(long = "host", value_name = "HOST", required = true)]
        hosts: Vec<String>,
    },
    /// List the secrets, without their values
    ListSecrets,
    /// Delete a secret that nothing uses
    DeleteSecret {
        /// The secret's name
        #[arg(long)]
        name: String,
    },
}

impl Command {
    pub fn run(self, broker: &Broker, printer: &Printer) -> Result {
        match self {
            Self::SetSecret { name, hosts } => {
                let (url, value) = (broker.url(&["api", "secrets", &name]), read_value()?);
                let saved: SecretSummary =
                    broker.send(Method::PUT, url, &NewSecret { value, hosts })?;
                let hosts = saved.hosts.join(", ");
                printer.answer(&saved, || Plain(format!("Saved the secret {name} for {hosts}.")));
            }
            Self::ListSecrets => {
                let all: Vec<SecretSummary> = broker.get(broker.url(&["api", "secrets"]))?;
                let rows = all.iter().map(|it| {
                    [
                        it.name.clone(),
                        it.hosts.join(", "),
                        it.updated_at.format("%F %T").to_string(),
                    ]
                });
                printer.answer(&all, || table(["NAME", "HOSTS", "UPDATED (UTC)"], rows));
            }
            Self::DeleteSecret { name } => {
                broker.delete(broker.url(&["api", "secrets", &name]))?;
                let done = || Plain(format!("Deleted the secret {name}."));
                printer.answer(&json!({"deleted": name}), done);
            }
        }
        Ok(Answer::Yes)
    }
}

/// An argument would stay in the shell's history, and show in the list of processes.
fn read_value() -> Result<String> {
    if io::stdin().is_terminal() {
        let advice = "pipe the value in: printenv TOKEN | contract-cli set-secret ...";
        return Err(Failure::Usage(advice.to_owned()));
    }
    Ok(files::read_stdin()?.trim_end_matches(['\r', '\n']).to_owned())
}

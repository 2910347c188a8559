use contract_model::api::deliveries::{BuildState, Outstanding, OutstandingQuery};
use reqwest::Method;

use crate::{
    client::Broker,
    failure::{Answer, Result},
    printer::{Printer, table},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the contracts that a provider's main branch or live versions have yet to verify
    ListOutstandingVerifications(Parties),
    /// Fire the webhooks for the outstanding verifications again
    TriggerVerifications(Parties),
}

#[derive(clap::Args)]
pub struct Parties {
    /// Only this consumer's contracts
    #[arg(long)]
    consumer: Option<String>,
    /// Only the contracts with this provider
    #[arg(long)]
    provider: Option<String>,
}

impl Command {
    pub fn run(self, broker: &Broker, printer: &Printer) -> Result {
        match self {
            Self::ListOutstandingVerifications(Parties { consumer, provider }) => {
                let mut url = broker.url(&["api", "outstanding-verifications"]);
                url.query_pairs_mut()
                    .extend_pairs(consumer.map(|name| ("consumer", name)))
                    .extend_pairs(provider.map(|name| ("provider", name)));
                print(printer, &broker.get::<Vec<_>>(url)?);
                Ok(Answer::Yes)
            }
            Self::TriggerVerifications(Parties { consumer, provider }) => {
                let url = broker.url(&["api", "outstanding-verifications", "triggers"]);
                let query = OutstandingQuery { consumer, provider };
                let all: Vec<Outstanding> = broker.send(Method::POST, url, &query)?;
                print(printer, &all);
                let is_unheard = all.iter().any(|it| it.build == BuildState::NoWebhook);
                if is_unheard {
                    printer.progress(
                        "hint: create-webhook --contract-requiring-verification-published starts a \
                         provider's build",
                    );
                }
                Ok((!is_unheard).into())
            }
        }
    }
}

fn print(printer: &Printer, all: &[Outstanding]) {
    let rows = all.iter().map(|it| {
        let consumer = format!("{} {}", it.consumer, it.consumer_version);
        let provider = format!("{} {}", it.provider, it.provider_version);
        [consumer, it.kind.word().to_owned(), provider, it.reasons.join(", "), it.build.into()]
    });
    printer.answer(&all, || match all {
        [] => "No verification is outstanding.".to_owned(),
        _ => table(["CONSUMER", "CONTRACT", "PROVIDER", "WHY", "BUILD"], rows),
    });
}

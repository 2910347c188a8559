use contract_model::api::deliveries::{DeliveryState, DeliverySummary};
use reqwest::Method;
use serde_json::json;

use crate::{
    client::Broker,
    failure::{Answer, Result},
    printer::{Plain, Printer, table},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List what webhooks have sent or will send, newest first
    ListDeliveries {
        /// Only those of this webhook
        #[arg(long, value_name = "UUID")]
        webhook: Option<String>,
        /// Only those that are queued, retrying, delivered or failed
        #[arg(long)]
        state: Option<DeliveryState>,
        /// How many to list at most
        #[arg(long, default_value_t = 50)]
        limit: u16,
    },
    /// Show each attempt of a delivery
    DescribeDelivery(Chosen),
    /// Send a delivery's event again
    Redeliver(Chosen),
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Chosen {
    /// The delivery's uuid
    #[arg(long)]
    uuid: String,
}

impl Command {
    pub fn run(self, broker: &Broker, printer: &Printer) -> Result {
        match self {
            Self::ListDeliveries { webhook, state, limit } => {
                let mut url = broker.url(&["api", "deliveries"]);
                url.query_pairs_mut()
                    .append_pair("limit", &limit.to_string())
                    .extend_pairs(webhook.map(|uuid| ("webhook", uuid)))
                    .extend_pairs(state.map(|state| ("state", state.word())));
                let all: Vec<DeliverySummary> = broker.get(url)?;
                printer.answer(&all, || rows(&all));
            }
            Self::DescribeDelivery(Chosen { uuid }) => {
                let found: DeliverySummary =
                    broker.get(broker.url(&["api", "deliveries", &uuid]))?;
                let log = Plain(found.log.as_deref().unwrap_or_default());
                printer.answer(&found, || format!("{}\n\n{log}", rows([&found])));
            }
            Self::Redeliver(Chosen { uuid }) => {
                let url = broker.url(&["api", "deliveries", &uuid, "redeliveries"]);
                let new: DeliverySummary = broker.send(Method::POST, url, &json!({}))?;
                printer.answer(&new, || Plain(format!("Queued the delivery {}.", new.uuid)));
            }
        }
        Ok(Answer::Yes)
    }
}

fn rows<'a>(deliveries: impl IntoIterator<Item = &'a DeliverySummary>) -> String {
    let rows = deliveries.into_iter().map(|it| {
        let time = it.created_at.format("%F %T").to_string();
        [
            it.uuid.clone(),
            time,
            it.event.into(),
            it.subject.clone(),
            it.target.clone(),
            it.state.into(),
        ]
    });
    table(["UUID", "TIME (UTC)", "EVENT", "ABOUT", "TARGET", "STATE"], rows)
}

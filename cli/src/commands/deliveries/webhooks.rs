use itertools::Itertools;
use reqwest::Method;
use serde_json::{Value, json};

use super::webhook_options::WebhookOptions;
use crate::{
    client::{
        Broker,
        resource::{field, items},
    },
    failure::{Answer, Result},
    printer::{Plain, Printer, table},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Call a URL when something happens
    CreateWebhook(Box<WebhookOptions>),
    /// Create or replace the webhook with a uuid of your choosing
    CreateOrUpdateWebhook {
        /// 16 or more letters, digits, - and _
        #[arg(long)]
        uuid: String,
        #[command(flatten)]
        options: Box<WebhookOptions>,
    },
    /// Send a webhook's request now, for the newest contract that it matches
    TestWebhook(Chosen),
    /// List the webhooks
    ListWebhooks,
    /// Delete a webhook and its deliveries
    DeleteWebhook(Chosen),
}

#[derive(clap::Args)]
pub struct Chosen {
    /// The webhook's uuid
    #[arg(long)]
    uuid: String,
}

impl Command {
    pub fn run(self, broker: &Broker, printer: &Printer) -> Result {
        let save = |method, path: &[&str], options: &WebhookOptions| -> Result<()> {
            let saved: Value = broker.send(method, broker.url(path), &options.to_json()?)?;
            printer
                .answer(&saved, || Plain(format!("Saved the webhook {}.", field(&saved, "/uuid"))));
            Ok(())
        };
        match self {
            Self::CreateWebhook(options) => save(Method::POST, &["webhooks"], &options)?,
            Self::CreateOrUpdateWebhook { uuid, options } => {
                save(Method::PUT, &["webhooks", &uuid], &options)?
            }
            Self::TestWebhook(Chosen { uuid }) => {
                let url = broker.url(&["webhooks", &uuid, "execute"]);
                let attempt: Value = broker.send(Method::POST, url, &json!({}))?;
                printer.answer(&attempt, || Plain(field(&attempt, "/logs")));
                return Ok((attempt["success"] == true).into());
            }
            Self::ListWebhooks => list(broker, printer)?,
            Self::DeleteWebhook(Chosen { uuid }) => {
                broker.delete(broker.url(&["webhooks", &uuid]))?;
                let done = || Plain(format!("Deleted the webhook {uuid}."));
                printer.answer(&json!({"deleted": uuid}), done);
            }
        }
        Ok(Answer::Yes)
    }
}

fn list(broker: &Broker, printer: &Printer) -> Result<()> {
    let index: Value = broker.get(broker.url(&["webhooks"]))?;
    let links = items(&index, "/_links/pb:webhooks").iter();
    let uuids = links.filter_map(|link| link["href"].as_str()?.rsplit('/').next());
    let all: Vec<Value> =
        uuids.map(|uuid| broker.get(broker.url(&["webhooks", uuid]))).try_collect()?;
    let rows = all.iter().map(|webhook| {
        let party = |role: &str| match &webhook[role]["label"] {
            Value::String(label) => format!("label {label}"),
            _ => webhook[role]["name"].as_str().unwrap_or("any").to_owned(),
        };
        let events = items(webhook, "/events").iter().map(|event| field(event, "/name")).join(", ");
        let events =
            if webhook["enabled"] == true { events } else { format!("disabled: {events}") };
        [
            field(webhook, "/uuid"),
            field(webhook, "/description"),
            party("consumer"),
            party("provider"),
            events,
        ]
    });
    printer.answer(&all, || table(["UUID", "DESCRIPTION", "CONSUMER", "PROVIDER", "EVENTS"], rows));
    Ok(())
}

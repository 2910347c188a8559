use clap::builder::{PossibleValuesParser, TypedValueParser};
use reqwest::Method;
use serde_json::{Value, json};
use url::Url;

use super::{Outcome, description, field, items, name, set_given, table};
use crate::{
    client::Broker,
    failure::Result,
    printer::{Format, Printer},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Create an environment, and print its UUID
    #[command(name = "create-environment", mut_arg("name", |name| name.required(true)))]
    Create {
        #[command(flatten)]
        details: Details,
        /// How to print the answer
        // Stands in for the global flag, to take the official CLI's `id`, which is our text.
        #[arg(short, long, default_value = "text", help_heading = "Output")]
        #[arg(value_parser = PossibleValuesParser::new(["text", "json", "id"])
            .map(|word| if word == "json" { Format::Json } else { Format::Text }))]
        output: Format,
    },
    /// Change the details of an environment that are given
    #[command(name = "update-environment")]
    Update {
        #[command(flatten)]
        key: Key,
        #[command(flatten)]
        details: Details,
    },
    /// Show an environment
    #[command(name = "describe-environment")]
    Describe(Key),
    /// Delete an environment, with its deployments and releases
    #[command(name = "delete-environment")]
    Delete(Key),
    /// List the environments
    #[command(name = "list-environments")]
    List,
}

#[derive(clap::Args)]
pub struct Key {
    /// The environment's UUID, or its name
    #[arg(long, visible_alias = "environment", value_parser = name)]
    uuid: String,
}

#[derive(clap::Args)]
pub struct Details {
    /// The name that pipelines use
    #[arg(long, value_parser = name)]
    name: Option<String>,
    /// The name to show to people
    #[arg(long)]
    display_name: Option<String>,
    /// It serves real users
    #[arg(long, overrides_with = "no_production")]
    production: bool,
    /// It does not serve real users
    #[arg(long)]
    no_production: bool,
    /// Who looks after it
    #[arg(long, value_name = "NAME")]
    contact_name: Option<String>,
    /// Where to write to them
    #[arg(long, value_name = "ADDRESS")]
    contact_email_address: Option<String>,
}

const COLUMNS: [(&str, &str); 4] = [
    ("Name", "/name"),
    ("Display name", "/displayName"),
    ("Production", "/production"),
    ("UUID", "/uuid"),
];
const CONTACT: [(&str, &str); 2] =
    [("Contact", "/contacts/0/name"), ("Email address", "/contacts/0/details/emailAddress")];

impl Command {
    pub(super) fn run(self, broker: &Broker, printer: &Printer) -> Result<Outcome> {
        let all = broker.url(&["environments"]);
        match self {
            Self::Create { details, .. } => {
                let body = details.applied_to(json!({"production": false}));
                let created = broker.send(Method::POST, all, &body)?;
                printer.progress(format!("Created the environment {}.", field(&created, "/name")));
                Outcome::of(field(&created, "/uuid"), created)
            }
            Self::Update { key, details } => {
                let body = details.applied_to(key.fetch(broker)?);
                let saved = broker.send(Method::PUT, key.url(broker), &body)?;
                Outcome::of(format!("Saved the environment {}.", field(&saved, "/name")), saved)
            }
            Self::Describe(key) => {
                let found = key.fetch(broker)?;
                Outcome::of(description(&found, &COLUMNS) + &description(&found, &CONTACT), found)
            }
            Self::Delete(key) => {
                let found = key.fetch(broker)?;
                broker.delete(key.url(broker))?;
                Outcome::of(format!("Deleted the environment {}.", field(&found, "/name")), found)
            }
            Self::List => {
                let list: Value = broker.get(all)?;
                Outcome::of(table(items(&list, "/_embedded/environments"), COLUMNS), list)
            }
        }
    }
}

impl Key {
    fn url(&self, broker: &Broker) -> Url {
        broker.url(&["environments", &self.uuid])
    }

    fn fetch(&self, broker: &Broker) -> Result<Value> {
        broker.get(self.url(broker)).map(Value::Object)
    }
}

impl Details {
    fn applied_to(self, mut environment: Value) -> Value {
        set_given(&mut environment, [("name", self.name), ("displayName", self.display_name)]);
        if self.production || self.no_production {
            environment["production"] = self.production.into();
        }
        if self.contact_name.is_some() || self.contact_email_address.is_some() {
            let mut contacts = items(&environment, "/contacts").to_vec();
            contacts.resize(contacts.len().max(1), json!({}));
            set_given(&mut contacts[0], [("name", self.contact_name)]);
            if let Some(address) = self.contact_email_address {
                let mut details = contacts[0]["details"].as_object().cloned().unwrap_or_default();
                details.insert("emailAddress".into(), address.into());
                contacts[0]["details"] = details.into();
            }
            environment["contacts"] = contacts.into();
        }
        environment
    }
}

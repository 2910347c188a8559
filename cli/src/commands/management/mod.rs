//! The official CLIs' commands that look after what the broker holds. Their JSON is the protocol's.

mod applications;
mod environments;
mod pacts;
mod placements;
mod refs;
mod versions;

use serde_json::Value;

use crate::{
    Context,
    client::resource::{field, items},
    failure::{Answer, Result},
    printer::{Format, Plain, Printer},
};

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Placements(placements::Command),
    #[command(flatten)]
    Environments(environments::Command),
    #[command(flatten)]
    Applications(applications::Command),
    #[command(flatten)]
    Versions(versions::Command),
    #[command(flatten)]
    Refs(refs::Command),
    #[command(flatten)]
    Pacts(pacts::Command),
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        let broker = &context.broker.connect()?;
        let printer = match &self {
            Self::Pacts(command) if command.asks_for_json() => &Printer::new(Format::Json),
            _ => &context.printer,
        };
        let Outcome { data, text } = match self {
            Self::Placements(command) => command.run(broker),
            Self::Environments(command) => command.run(broker, printer),
            Self::Applications(command) => command.run(broker),
            Self::Versions(command) => command.run(broker),
            Self::Refs(command) => command.run(broker),
            Self::Pacts(command) => command.run(broker),
        }?;
        printer.answer(&data, || Plain(text));
        Ok(Answer::Yes)
    }
}

/// What a command prints, in each format.
struct Outcome {
    data: Value,
    text: String,
}

impl Outcome {
    fn of(text: impl Into<String>, data: Value) -> Result<Self> {
        Ok(Self { data, text: text.into() })
    }
}

#[derive(clap::Args)]
pub struct Application {
    /// The application's name
    #[arg(short = 'a', long = "pacticipant", visible_alias = "app", value_parser = name)]
    #[arg(id = "pacticipant", value_name = "NAME")]
    name: String,
}

#[derive(clap::Args)]
pub struct Version {
    #[command(flatten)]
    application: Application,
    /// The application's version
    #[arg(short = 'e', long = "version", value_name = "VERSION", value_parser = name)]
    number: String,
}

impl Version {
    /// The path of this version, or of something under it.
    fn path<'a>(&'a self, rest: &[&'a str]) -> Vec<&'a str> {
        [&["pacticipants", &self.application.name, "versions", &self.number], rest].concat()
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.application.name, self.number)
    }
}

/// An unset variable gives an empty name, which in a path would name the whole collection.
pub(super) fn name(text: &str) -> std::result::Result<String, &'static str> {
    contract_model::name::check(text).map(|()| text.to_owned())
}

/// Resources in a table whose columns are each a head and a pointer.
fn table<const N: usize>(resources: &[Value], columns: [(&str, &str); N]) -> String {
    let row = |resource| columns.map(|(_, pointer)| field(resource, pointer));
    crate::printer::table(columns.map(|(head, _)| head), resources.iter().map(row))
}

/// A line for each of these fields that the resource has.
fn description(resource: &Value, fields: &[(&str, &str)]) -> String {
    let lines = fields.iter().map(|(label, pointer)| (label, field(resource, pointer)));
    let lines = lines.filter(|(_, text)| !text.is_empty());
    lines.map(|(label, text)| format!("{label}: {text}\n")).collect()
}

/// Sets those fields that the user gave.
fn set_given<const N: usize>(resource: &mut Value, fields: [(&str, Option<String>); N]) {
    for (key, text) in fields {
        if let Some(text) = text {
            resource[key] = text.into();
        }
    }
}

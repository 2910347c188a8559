//! Renaming and merging applications.

use contract_model::{
    api::upkeep::{Destination, Moved},
    text::count,
};
use reqwest::Method;

use super::management::name;
use crate::{
    Context,
    failure::{Answer, Result},
    printer::Plain,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Give an application a new name, with all its history
    #[command(name = "rename-pacticipant", visible_alias = "rename-application")]
    Rename {
        /// The application's name
        #[arg(long, value_parser = name)]
        name: String,
        /// Its new name
        #[arg(long, value_name = "NAME", value_parser = name)]
        to: String,
    },
    /// Move an application's history into another, for good
    #[command(name = "merge-pacticipants", visible_alias = "merge-applications")]
    Merge {
        /// The application that goes
        #[arg(long, value_parser = name)]
        name: String,
        /// The application that stays
        #[arg(long, value_name = "NAME", value_parser = name)]
        into: String,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        match self {
            Self::Rename { name, to } => change(context, "rename", &name, to),
            Self::Merge { name, into } => change(context, "merge", &name, into),
        }
    }
}

fn change(context: &Context, how: &str, old: &str, name: String) -> Result {
    let broker = context.broker.connect()?;
    let url = broker.url(&["api", "applications", old, how]);
    let moved: Moved = broker.send(Method::POST, url, &Destination { name })?;
    let versions = count(moved.versions as usize, "version");
    context
        .printer
        .answer(&moved, || Plain(format!("Moved {versions} from {old} to {}.", moved.name)));
    for token in &moved.tokens {
        context.printer.progress(format!("The token {token} now writes for {}.", moved.name));
    }
    for profile in &moved.profiles {
        context
            .printer
            .progress(format!("Change `provider` in the file of the profile {profile}."));
    }
    Ok(Answer::Yes)
}

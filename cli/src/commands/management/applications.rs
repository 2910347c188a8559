use reqwest::Method;
use serde_json::{Value, json};

use super::{Outcome, description, items, name, set_given, table};
use crate::{client::Broker, failure::Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Create an application, or change the details that are given
    #[command(name = "create-or-update-pacticipant")]
    Save {
        /// The application's name
        #[arg(long, value_parser = name)]
        name: String,
        /// The name to show to people
        #[arg(long)]
        display_name: Option<String>,
        /// The branch that other branches are merged into
        #[arg(long, value_name = "BRANCH")]
        main_branch: Option<String>,
        /// Where its source is
        #[arg(long, value_name = "URL")]
        repository_url: Option<String>,
    },
    /// Show an application
    #[command(name = "describe-pacticipant")]
    Describe {
        /// The application's name
        #[arg(long, value_parser = name)]
        name: String,
    },
    /// List the applications
    #[command(name = "list-pacticipants")]
    List,
}

const NAME: (&str, &str) = ("Name", "/name");
const DISPLAY_NAME: (&str, &str) = ("Display name", "/displayName");
const MAIN_BRANCH: (&str, &str) = ("Main branch", "/mainBranch");
const LATEST: (&str, &str) = ("Latest version", "/_embedded/latestVersion/number");

impl Command {
    pub(super) fn run(self, broker: &Broker) -> Result<Outcome> {
        match self {
            Self::Save { name, display_name, main_branch, repository_url } => {
                let mut change = json!({});
                let given = [
                    ("displayName", display_name),
                    ("mainBranch", main_branch),
                    ("repositoryUrl", repository_url),
                ];
                set_given(&mut change, given);
                let url = broker.url(&["pacticipants", &name]);
                Outcome::of(format!("Saved {name}."), broker.send(Method::PATCH, url, &change)?)
            }
            Self::Describe { name } => {
                let found = broker.get(broker.url(&["pacticipants", &name]))?;
                let repository = ("Repository", "/repositoryUrl");
                let fields = [NAME, DISPLAY_NAME, MAIN_BRANCH, repository, LATEST];
                Outcome::of(description(&found, &fields), found)
            }
            Self::List => {
                let list: Value = broker.get(broker.url(&["pacticipants"]))?;
                let all = items(&list, "/_embedded/pacticipants");
                Outcome::of(table(all, [NAME, DISPLAY_NAME, MAIN_BRANCH, LATEST]), list)
            }
        }
    }
}

use itertools::Itertools;
use reqwest::Method;
use serde_json::{Value, json};

use super::{
    Application, Outcome, Version, field, items, name,
    placements::{DEPLOYED, INSTANCE, NUMBER, RELEASED},
    refs,
};
use crate::{client::Broker, failure::Result, printer};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Create a version, put it on a branch, or tag it
    #[command(name = "create-or-update-version")]
    Save {
        #[command(flatten)]
        version: Version,
        /// The version's branch
        #[arg(long, value_parser = name)]
        branch: Option<String>,
        /// A tag for the version; may be repeated
        #[arg(short, long = "tag", value_name = "TAG", num_args = 0.., value_parser = name)]
        tags: Vec<String>,
    },
    /// Show a version (by default the latest), or those that are live in an environment
    #[command(name = "describe-version")]
    Describe(Question),
}

#[derive(clap::Args)]
pub struct Question {
    #[command(flatten)]
    application: Application,
    /// The version
    #[arg(short = 'e', long, group = "which", value_parser = name)]
    version: Option<String>,
    /// The latest version, or the latest with this tag
    #[arg(short, long, group = "which", value_name = "TAG", value_parser = name)]
    latest: Option<Option<String>>,
    /// The versions that are live in this environment
    #[arg(long, group = "which", value_parser = name)]
    environment: Option<String>,
    /// Only the deployed ones
    #[arg(long, requires = "environment")]
    deployed: bool,
    /// Only the released ones
    #[arg(long, requires = "environment")]
    released: bool,
}

impl Command {
    pub(super) fn run(self, broker: &Broker) -> Result<Outcome> {
        match self {
            Self::Save { version, branch, tags } => {
                let Version { application, number } = &version;
                // The branch comes first, or the first tag would be taken for it.
                let path = branch.as_ref().map_or(version.path(&[]), |branch| {
                    vec!["pacticipants", &application.name, "branches", branch, "versions", number]
                });
                broker.send::<Value>(Method::PUT, broker.url(&path), &json!({}))?;
                Outcome::of(format!("Saved {version}."), refs::tag(broker, &version, &tags)?)
            }
            Self::Describe(question) => match &question.environment {
                Some(environment) => question.live_in(broker, environment),
                None => question.one(broker),
            },
        }
    }
}

impl Question {
    fn one(&self, broker: &Broker) -> Result<Outcome> {
        let mut path = vec!["pacticipants", &self.application.name];
        match (&self.version, &self.latest) {
            (Some(number), _) => path.extend(["versions", number]),
            (_, Some(Some(tag))) => path.extend(["latest-version", tag]),
            _ => path.push("latest-version"),
        }
        let found: Value = broker.get(broker.url(&path))?;
        let names = |list| items(&found, list).iter().map(|it| field(it, "/name")).join(", ");
        let row = [
            field(&found, "/number"),
            names("/_embedded/branchVersions"),
            names("/_embedded/tags"),
            field(&found, "/createdAt"),
        ];
        Outcome::of(printer::table(["Version", "Branches", "Tags", "Created"], [row]), found)
    }

    fn live_in(&self, broker: &Broker, environment: &str) -> Result<Outcome> {
        let application = &self.application.name;
        // A misspelt name is an error, not an application with nothing live.
        broker.get::<Value>(broker.url(&["pacticipants", application]))?;
        let (mut rows, mut all) = (Vec::new(), Vec::new());
        for (kind, is_asked) in [(DEPLOYED, self.deployed), (RELEASED, self.released)] {
            if is_asked || self.deployed == self.released {
                let live = kind.live(broker, application, environment)?;
                rows.extend(live.iter().map(|it| {
                    [
                        field(it, NUMBER),
                        kind.word.into(),
                        field(it, INSTANCE),
                        field(it, "/createdAt"),
                    ]
                }));
                all.extend(live);
            }
        }
        Outcome::of(printer::table(["Version", "How", "Instance", "Since"], rows), all.into())
    }
}

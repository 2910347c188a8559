use contract_model::api::deliveries::{CodeHost, Commit, NewRepository, RepositorySummary};
use reqwest::Method;
use serde_json::json;
use url::Url;

use crate::{
    client::Broker,
    failure::{Answer, Result},
    printer::{Plain, Printer, table},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Keep the gate's answer as a status on an application's commits
    SetRepository(Settings),
    /// Show an application's repository, and the statuses of its newest commits
    DescribeRepository(Owner),
    /// Stop posting an application's statuses
    DeleteRepository(Owner),
    /// Say which commit a version was built from, if its number does not hold the full SHA
    SetCommit {
        #[command(flatten)]
        owner: Owner,
        /// The version's number
        #[arg(long)]
        version: String,
        /// The full SHA
        #[arg(long, value_name = "SHA")]
        commit: String,
    },
}

#[derive(clap::Args)]
pub struct Owner {
    /// The application
    #[arg(short = 'a', long = "pacticipant", visible_alias = "app", value_name = "NAME")]
    application: String,
}

#[derive(clap::Args)]
pub struct Settings {
    #[command(flatten)]
    owner: Owner,
    /// The repository's web page or clone URL
    #[arg(long)]
    url: String,
    /// The secret that holds the token
    #[arg(long, value_name = "NAME")]
    secret: String,
    /// For a host of your own: github, gitlab or bitbucket-data-center
    #[arg(long)]
    kind: Option<CodeHost>,
    /// The root of the host's API, if it is not in the usual place
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,
    /// Send the token as this user's password, as Atlassian API tokens need
    #[arg(long)]
    username: Option<String>,
    /// Ask can-i-deploy to this environment, instead of can-i-merge. May be repeated
    #[arg(long = "to-environment", value_name = "ENVIRONMENT")]
    environments: Vec<String>,
    /// The check's name [default: contract-broker/APPLICATION]
    #[arg(long, value_name = "NAME")]
    status_name: Option<String>,
}

impl Owner {
    fn repository(&self, broker: &Broker) -> Url {
        broker.url(&["api", "applications", &self.application, "repository"])
    }
}

impl Command {
    pub fn run(self, broker: &Broker, printer: &Printer) -> Result {
        match self {
            Self::SetRepository(settings) => {
                let new = NewRepository {
                    url: settings.url,
                    secret: settings.secret,
                    kind: settings.kind,
                    api_url: settings.api_url,
                    username: settings.username,
                    environments: settings.environments,
                    status_name: settings.status_name,
                };
                let saved = broker.send(Method::PUT, settings.owner.repository(broker), &new)?;
                printer.answer(&saved, || heading(&saved));
            }
            Self::DescribeRepository(owner) => {
                let found = broker.get(owner.repository(broker))?;
                printer.answer(&found, || format!("{}\n\n{}", heading(&found), statuses(&found)));
            }
            Self::DeleteRepository(owner) => {
                broker.delete(owner.repository(broker))?;
                let done = || Plain(format!("{} gets no more statuses.", owner.application));
                printer.answer(&json!({"deleted": owner.application}), done);
            }
            Self::SetCommit { owner: Owner { application }, version, commit } => {
                let url = broker.url(&[
                    "api",
                    "applications",
                    &application,
                    "versions",
                    &version,
                    "commit",
                ]);
                let saved: Commit = broker.send(Method::PUT, url, &Commit { sha: commit })?;
                let done =
                    || Plain(format!("{application} {version} was built from {}.", saved.sha));
                printer.answer(&saved, done);
            }
        }
        Ok(Answer::Yes)
    }
}

fn heading(repository: &RepositorySummary) -> Plain<String> {
    let RepositorySummary { application, status_name, endpoint, .. } = repository;
    let question = match repository.environments.join(", ").as_str() {
        "" => "can be merged".to_owned(),
        environments => format!("can go to {environments}"),
    };
    let pause =
        repository.paused_until.map(|time| time.format("\nA rate limit lasts until %F %T UTC."));
    Plain(format!(
        "The status `{status_name}` says whether a commit of {application} {question}.\n\
         It is posted to {endpoint}.{}",
        pause.map(|text| text.to_string()).unwrap_or_default()
    ))
}

fn statuses(repository: &RepositorySummary) -> String {
    if repository.statuses.is_empty() {
        return "No status yet. A version gets one if its number holds a full SHA, or after set-commit.".to_owned();
    }
    let rows = repository.statuses.iter().map(|it| {
        let waiting =
            || it.error.as_ref().map_or("not yet".to_owned(), |error| format!("no: {error}"));
        let sent = if it.sent == Some(it.wanted) { "yes".to_owned() } else { waiting() };
        [it.commit.chars().take(12).collect(), it.version.clone(), it.wanted.into(), sent]
    });
    table(["COMMIT", "VERSION", "STATUS", "SENT"], rows)
}

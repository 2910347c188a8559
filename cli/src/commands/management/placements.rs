//! What is live in an environment, and ending it.

use itertools::Itertools;
use reqwest::Method;
use serde_json::{Value, json};

use super::{Application, Outcome, Version, field, items, name};
use crate::{
    client::Broker,
    failure::{Failure, Result},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Record that an application has left an environment, with no version in its place
    RecordUndeployment {
        #[command(flatten)]
        application: Application,
        /// The environment's name
        #[arg(long, value_parser = name)]
        environment: String,
        /// The instance that its deployment named
        #[arg(long, alias = "target", value_name = "INSTANCE")]
        application_instance: Option<String>,
    },
    /// Record that a released version is no longer supported in an environment
    RecordSupportEnded {
        #[command(flatten)]
        version: Version,
        /// The environment's name
        #[arg(long, value_parser = name)]
        environment: String,
    },
}

/// The protocol's words for deployments, or for releases.
pub struct Kind {
    pub word: &'static str,
    path: [&'static str; 2],
    list: &'static str,
    is_live: &'static str,
}

pub const DEPLOYED: Kind = Kind {
    word: "deployed",
    path: ["deployed-versions", "currently-deployed"],
    list: "/_embedded/deployedVersions",
    is_live: "currentlyDeployed",
};
pub const RELEASED: Kind = Kind {
    word: "released",
    path: ["released-versions", "currently-supported"],
    list: "/_embedded/releasedVersions",
    is_live: "currentlySupported",
};
pub const NUMBER: &str = "/_embedded/version/number";
pub const INSTANCE: &str = "/applicationInstance";

impl Kind {
    pub fn live(&self, broker: &Broker, application: &str, place: &str) -> Result<Vec<Value>> {
        let mut url = broker.url(&["environments", place, self.path[0], self.path[1]]);
        url.query_pairs_mut().append_pair("pacticipant", application);
        Ok(items(&broker.get(url)?, self.list).to_vec())
    }

    fn end(&self, broker: &Broker, placement: &Value) -> Result<Value> {
        let url = broker.url(&[self.path[0], &field(placement, "/uuid")]);
        broker.send(Method::PATCH, url, &json!({self.is_live: false}))
    }
}

impl Command {
    pub(super) fn run(self, broker: &Broker) -> Result<Outcome> {
        match self {
            Self::RecordUndeployment { application, environment, application_instance } => {
                let instance = application_instance.unwrap_or_default();
                undeploy(broker, &application.name, &environment, &instance)
            }
            Self::RecordSupportEnded { version, environment } => {
                let live = RELEASED.live(broker, &version.application.name, &environment)?;
                let release = live.iter().find(|it| field(it, NUMBER) == version.number);
                let release = release.ok_or_else(|| {
                    Failure::Usage(format!("{version} has no supported release in {environment}"))
                })?;
                let text = format!("{version} is no longer supported in {environment}.");
                Outcome::of(text, json!([RELEASED.end(broker, release)?]))
            }
        }
    }
}

fn undeploy(broker: &Broker, application: &str, place: &str, instance: &str) -> Result<Outcome> {
    let live = DEPLOYED.live(broker, application, place)?;
    let Some(deployment) = live.iter().find(|it| field(it, INSTANCE) == instance) else {
        let mut hints = live.iter().map(|it| match field(it, INSTANCE).as_str() {
            "" => "\nhint: leave out --application-instance".to_owned(),
            other => format!("\nhint: pass --application-instance {other}"),
        });
        let hints = hints.join("");
        return Err(Failure::Usage(format!(
            "{application} has no such deployment in {place}{hints}"
        )));
    };
    let text = format!("{application} {} has left {place}.", field(deployment, NUMBER));
    Outcome::of(text, json!([DEPLOYED.end(broker, deployment)?]))
}

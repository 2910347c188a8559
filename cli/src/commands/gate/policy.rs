use std::path::PathBuf;

use contract_model::{Fault, gate::Policy};
use itertools::Itertools;
use reqwest::Method;

use crate::{
    Context,
    failure::{Answer, Result},
    sources::files,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print an environment's policy
    Show {
        /// The environment's name
        #[arg(long)]
        environment: String,
    },
    /// Check a policy file, and make it an environment's policy
    Set {
        /// JSON or YAML
        file: PathBuf,
        /// The environment's name
        #[arg(long)]
        environment: String,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        let broker = context.broker.connect()?;
        let url = |environment: &str| broker.url(&["api", "environments", environment, "policy"]);
        let policy: Policy = match self {
            Self::Show { environment } => broker.get(url(&environment))?,
            Self::Set { file, environment } => {
                let policy = Policy::parse(&files::read(&file)?);
                let policy = policy.map_err(|faults| Fault::all_in(faults, file.display()))?;
                broker.send(Method::PUT, url(&environment), &policy)?
            }
        };
        let settings = serde_json::json!(policy);
        let lines = || {
            settings
                .as_object()
                .into_iter()
                .flatten()
                .map(|(key, value)| format!("{key}: {value}"))
                .join("\n")
        };
        context.printer.answer(&policy, lines);
        Ok(Answer::Yes)
    }
}

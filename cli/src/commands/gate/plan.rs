use contract_model::api::gate::{self, Ask, Newest, NewestQuery};
use itertools::Itertools;
use reqwest::Method;

use super::{report, subjects::Subjects};
use crate::{Context, failure::Result, printer::Plain};

#[derive(clap::Args)]
pub struct Plan {
    #[command(flatten)]
    subjects: Subjects,
    /// The environment that they would go to
    #[arg(long, value_name = "ENVIRONMENT", visible_alias = "environment")]
    to_environment: String,
}

impl Plan {
    pub fn run(self, context: &Context) -> Result {
        let question = Ask { environment: Some(self.to_environment), ..self.subjects.ask()? };
        let broker = context.broker.connect()?;
        let plan: gate::Plan = broker
            .send(Method::POST, broker.url(&["api", "plan"]), &question)
            .map_err(|failure| self.subjects.explain(failure))?;
        context.printer.answer(&plan, || report::plan(&plan));
        Ok(plan.blocked.is_empty().into())
    }
}

#[derive(clap::Args)]
pub struct NewestDeployable {
    /// The application
    #[arg(short = 'a', long, visible_alias = "app", value_name = "NAME")]
    pacticipant: String,
    /// The environment that it would go to
    #[arg(long, value_name = "ENVIRONMENT", visible_alias = "environment")]
    to_environment: String,
    /// The branch to look on [default: its main branch]
    #[arg(long)]
    branch: Option<String>,
    /// Look only at versions older than this one, to roll it back
    #[arg(long, value_name = "VERSION")]
    before: Option<String>,
}

impl NewestDeployable {
    /// Only the version goes to stdout, so that a script can take it.
    pub fn run(self, context: &Context) -> Result {
        let Self { pacticipant: application, to_environment: environment, branch, before } = self;
        let broker = context.broker.connect()?;
        let mut url = broker.url(&["api", "newest-deployable"]);
        let query = serde_json::json!(NewestQuery { application, environment, branch, before });
        let given = query
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(key, value)| Some((key, value.as_str()?)));
        url.query_pairs_mut().extend_pairs(given);
        let newest: Newest = broker.get(url)?;
        if newest.version.is_some() && !newest.passed_over.is_empty() {
            context.printer.progress(format_args!(
                "Newer, but blocked: {}",
                newest.passed_over.iter().join(", ")
            ));
        }
        newest.notices.iter().for_each(|notice| context.printer.progress(&notice.text));
        context.printer.answer(&newest, || Plain(newest.version.clone().unwrap_or_default()));
        Ok(newest.version.is_some().into())
    }
}

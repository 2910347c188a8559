use contract_model::{
    api::gate::{Ask, Decide, Decided},
    gate::Action,
};
use reqwest::Method;

use super::{report, subjects::Subjects};
use crate::{Context, failure::Result};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    subjects: Subjects,
    /// The environment that they went to
    #[arg(long)]
    environment: String,
    /// Record them only if the gate says yes, in one step that no other pipeline can come between
    #[arg(long)]
    if_deployable: bool,
}

impl Arguments {
    pub fn run(self, context: &Context, action: Action) -> Result {
        let question = Ask { environment: Some(self.environment), ..self.subjects.ask()? };
        let request = Decide { question, action, if_deployable: self.if_deployable };
        let broker = context.broker.connect()?;
        let decided: Decided = broker
            .send(Method::POST, broker.url(&["api", "decisions"]), &request)
            .map_err(|failure| self.subjects.explain(failure))?;
        context.printer.answer(&decided, || report::decided(&broker, &request.question, &decided));
        Ok(decided.recorded.into())
    }
}

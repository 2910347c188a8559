//! Asking the gate, and recording what went where.

mod ask;
mod decision;
mod plan;
mod policy;
mod record;
mod report;
mod subjects;

use contract_model::gate::Action;

use crate::{Context, failure::Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Tell whether versions can go to an environment without breaking anyone who is there
    CanIDeploy(ask::CanIDeploy),
    /// Tell whether a version works with the main branches of the other applications
    CanIMerge(ask::CanIMerge),
    /// Find an order in which several versions can be deployed safely
    Plan(plan::Plan),
    /// Find the newest version of a branch that can go to an environment
    NewestDeployable(plan::NewestDeployable),
    /// Record that versions were deployed, in place of those that were there
    RecordDeployment(record::Arguments),
    /// Record that versions were released, beside those that are still supported
    RecordRelease(record::Arguments),
    /// List, show and check what the gate said when something was recorded
    #[command(subcommand)]
    Decision(decision::Command),
    /// Show or set how strict an environment is about evidence
    #[command(subcommand)]
    Policy(policy::Command),
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        match self {
            Self::CanIDeploy(arguments) => arguments.run(context),
            Self::CanIMerge(arguments) => arguments.run(context),
            Self::Plan(arguments) => arguments.run(context),
            Self::NewestDeployable(arguments) => arguments.run(context),
            Self::RecordDeployment(arguments) => arguments.run(context, Action::Deployment),
            Self::RecordRelease(arguments) => arguments.run(context, Action::Release),
            Self::Decision(command) => command.run(context),
            Self::Policy(command) => command.run(context),
        }
    }
}

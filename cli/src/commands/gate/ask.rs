use std::{thread, time::Duration};

use clap::builder::FalseyValueParser;
use contract_model::{
    api::gate::{Ask, Decide, Decided, Judgement},
    gate::{Action, Verdict},
};
use reqwest::Method;

use super::{report, subjects::Subjects};
use crate::{
    Context,
    client::Broker,
    failure::{Answer, Result},
};

#[derive(clap::Args)]
pub struct CanIDeploy {
    #[command(flatten)]
    subjects: Subjects,
    /// The environment that they would go to
    #[arg(long, value_name = "ENVIRONMENT")]
    to_environment: Option<String>,
    /// Instead of an environment: meet the latest versions with this tag
    #[arg(long, value_name = "TAG", conflicts_with = "to_environment")]
    to: Option<String>,
    /// Keep the answer as a decision record
    #[arg(long, requires = "to_environment", conflicts_with = "dry_run")]
    record: bool,
    #[command(flatten)]
    patience: Patience,
}

#[derive(clap::Args)]
pub struct CanIMerge {
    #[command(flatten)]
    subjects: Subjects,
    #[command(flatten)]
    patience: Patience,
}

#[derive(clap::Args)]
struct Patience {
    /// Ask again this many times while results are missing and nothing has failed
    #[arg(long, value_name = "TIMES", default_value_t = 0)]
    retry_while_unknown: u32,
    /// How long to wait before asking again
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    retry_interval: u64,
    /// Print the answer, but exit with 0 whatever it is
    #[arg(long, env = "PACT_BROKER_CAN_I_DEPLOY_DRY_RUN", value_parser = FalseyValueParser::new())]
    dry_run: bool,
}

impl CanIDeploy {
    pub fn run(self, context: &Context) -> Result {
        let question =
            Ask { environment: self.to_environment, tag: self.to, ..self.subjects.ask()? };
        if question.environment.is_none() && question.tag.is_none() {
            context
                .printer
                .warning("without --to-environment, this says nothing about what is live");
        }
        self.patience.answer(context, &self.subjects, question, self.record)
    }
}

impl CanIMerge {
    pub fn run(self, context: &Context) -> Result {
        let question = Ask { main_branch: true, ..self.subjects.ask()? };
        self.patience.answer(context, &self.subjects, question, false)
    }
}

impl Patience {
    fn answer(
        &self,
        context: &Context,
        subjects: &Subjects,
        question: Ask,
        record: bool,
    ) -> Result {
        let answered = self.print_answer(context, question, record).map(|judgement| {
            let hint = judgement.notices.iter().find_map(|notice| subjects.hint(&notice.text));
            hint.iter().for_each(|hint| context.printer.progress(hint));
            (judgement.verdict == Verdict::Yes).into()
        });
        if !self.dry_run {
            return answered;
        }
        if let Err(failure) = &answered {
            context.printer.failure(failure);
        }
        context.printer.warning("this is a dry run, so the exit code is 0 whatever the answer");
        Ok(Answer::Yes)
    }

    fn print_answer(&self, context: &Context, question: Ask, record: bool) -> Result<Judgement> {
        let broker = context.broker.connect()?;
        let judgement = self.wait_for(context, &broker, &question)?;
        if !record {
            context
                .printer
                .answer(&judgement, || report::judgement(&broker, &question, &judgement));
            return Ok(judgement);
        }
        let request = Decide { question, action: Action::Question, if_deployable: false };
        let decided: Decided =
            broker.send(Method::POST, broker.url(&["api", "decisions"]), &request)?;
        context.printer.answer(&decided, || report::decided(&broker, &request.question, &decided));
        Ok(decided.judgement)
    }

    fn wait_for(&self, context: &Context, broker: &Broker, question: &Ask) -> Result<Judgement> {
        let ask = || broker.send::<Judgement>(Method::POST, broker.url(&["api", "gate"]), question);
        let mut judgement = ask()?;
        for attempt in 1..=self.retry_while_unknown {
            if judgement.verdict != Verdict::Unknown {
                break;
            }
            context.printer.progress(format_args!(
                "Results missing: {}. Asking again in {} s ({attempt} of {}).",
                judgement.summary.tally.unknown, self.retry_interval, self.retry_while_unknown
            ));
            thread::sleep(Duration::from_secs(self.retry_interval));
            judgement = ask()?;
        }
        Ok(judgement)
    }
}

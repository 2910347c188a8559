use std::path::{Path, PathBuf};

use contract_model::{Fault, api::gate::DecisionSummary, gate::Decision, json::syntax_fault};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    Context,
    failure::{Answer, Result},
    printer::{BAD, GOOD, json_text, table},
    sources::files,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List decisions, newest first
    List {
        /// Only those about this application
        #[arg(short = 'a', long, visible_alias = "app", value_name = "NAME")]
        pacticipant: Option<String>,
        /// Which hundred
        #[arg(long, default_value_t = 1)]
        page: u32,
    },
    /// Print a decision as JSON
    Show {
        /// The decision's id
        id: String,
    },
    /// Work out a saved decision's id and verdict again, without a broker
    Check {
        /// What `decision show`, or a command that made a decision, printed as JSON
        file: PathBuf,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        match self {
            Self::List { pacticipant, page } => list(context, pacticipant, page),
            Self::Show { id } => {
                let broker = context.broker.connect()?;
                let decision: Decision = broker.get(broker.url(&["api", "decisions", &id]))?;
                context.printer.answer(&decision, || json_text(&decision));
                Ok(Answer::Yes)
            }
            Self::Check { file } => check(context, &file),
        }
    }
}

fn list(context: &Context, application: Option<String>, page: u32) -> Result {
    let broker = context.broker.connect()?;
    let mut url = broker.url(&["api", "decisions"]);
    url.query_pairs_mut()
        .extend_pairs(application.map(|name| ("application", name)))
        .append_pair("page", &page.to_string());
    let all: Vec<DecisionSummary> = broker.get(url)?;
    let row = |it: &DecisionSummary| {
        let (at, action) =
            (it.at.format("%F %R").to_string(), format!("{:?}", it.action).to_lowercase());
        [
            at,
            action,
            it.versions.iter().join(", "),
            it.environment.clone(),
            it.verdict.word().into(),
            it.id.to_string(),
        ]
    };
    context.printer.answer(&all, || {
        table(["UTC", "ACTION", "VERSIONS", "ENVIRONMENT", "VERDICT", "ID"], all.iter().map(row))
    });
    Ok(Answer::Yes)
}

fn check(context: &Context, file: &Path) -> Result {
    let decision = read(&files::read(file)?).map_err(|fault| fault.in_file(file.display()))?;
    let (faults, verdict) = (decision.faults(), decision.record.verdict);
    let answer = json!({"intact": faults.is_empty(), "id": decision.id, "verdict": verdict, "faults": faults});
    context.printer.answer(&answer, || match faults.as_slice() {
        [] => format!(
            "{GOOD}Intact:{GOOD:#} decision {} says {}, as its evidence does.",
            decision.id,
            verdict.word()
        ),
        _ => format!("{BAD}Altered:{BAD:#}\n  {}", faults.join("\n  ")),
    });
    Ok(faults.is_empty().into())
}

fn read(text: &str) -> std::result::Result<Decision, Fault> {
    let mut document: Value = text.parse().map_err(|error| syntax_fault(&error))?;
    let decision = document.get_mut("decision").map(Value::take).unwrap_or(document);
    serde_json::from_value(decision)
        .map_err(|error| Fault::new("", format!("this is not a decision: {error}")))
}

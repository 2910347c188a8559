//! What the sequences have shown, and the report of it.

use std::collections::{BTreeMap, BTreeSet};

use contract_model::{
    ContractKind,
    fixture::{Scenario, Step},
};
use itertools::Itertools;
use serde::Serialize;

use super::{
    api::Api,
    call::Call,
    trial::{Breach, Ending},
};
use crate::{
    Contract, Filter, Outcome, Plan, Report, Settings, Status,
    contract::{Item, Work},
    outcome::shortened,
    secrets::Secrets,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Exploration {
    /// A case for each operation, or for each rule that it broke.
    #[serde(flatten)]
    pub report: Report,
    pub sequences: usize,
    pub calls: usize,
    pub interrupted: bool,
    /// How many created things could not be deleted, by their route.
    pub left_behind: BTreeMap<String, usize>,
    /// The shrunk failures, each named as its case is.
    #[serde(skip)]
    pub scenarios: Vec<Scenario>,
}

pub struct Failure {
    pub operation: usize,
    pub breach: Box<Breach>,
    pub calls: Vec<Call>,
    pub steps: Vec<Step>,
}

#[derive(Default)]
pub struct Findings {
    pub sequences: usize,
    pub calls: usize,
    pub failures: Vec<Failure>,
    pub left: BTreeMap<String, usize>,
    /// Why the run cannot go on.
    pub fatal: Option<Box<Outcome>>,
    /// One for each operation.
    tallies: Vec<Tally>,
}

#[derive(Clone, Default)]
struct Tally {
    statuses: BTreeSet<u16>,
    skipped: Option<String>,
    unnoticed: BTreeSet<String>,
}

impl Failure {
    pub fn is_like(&self, other: &Self) -> bool {
        (self.operation, &self.breach.rule) == (other.operation, &other.breach.rule)
    }
}

impl Tally {
    /// An operation that never succeeded has shown nothing.
    fn outcome(self, obstacle: Option<&str>) -> Outcome {
        if self.statuses.iter().any(|status| *status < 400) {
            let note = Some(self.unnoticed.iter().join("\n")).filter(|it| !it.is_empty());
            return Outcome::new(Status::Passed, note);
        }
        let refused = Some(self.statuses.iter().join(" or ")).filter(|it| !it.is_empty());
        let refused = refused.map(|statuses| format!("every call was refused, with {statuses}"));
        let reason = refused.or(self.skipped).or(obstacle.map(str::to_owned));
        Outcome::new(Status::Skipped, reason.or(Some("no sequence came to it".to_owned())))
    }
}

impl Findings {
    pub fn new(api: &Api) -> Self {
        Self { tallies: vec![Tally::default(); api.operations.len()], ..Self::default() }
    }

    pub fn has(&self, failure: &Failure) -> bool {
        self.failures.iter().any(|known| known.is_like(failure))
    }

    pub fn count(&mut self, operation: usize, ending: Ending) {
        let tally = &mut self.tallies[operation];
        match ending {
            Ending::Skipped(reason) => tally.skipped = Some(reason),
            Ending::Answered { status, unnoticed } => {
                self.calls += 1;
                tally.statuses.insert(status);
                tally.unnoticed.extend(unnoticed);
            }
        }
    }

    pub fn conclude(self, api: &Api, settings: &Settings, interrupted: bool) -> Exploration {
        let Self { sequences, calls, failures, left: left_behind, fatal, tallies } = self;
        let fatal = fatal.map(|outcome| ("the provider can be explored".to_owned(), *outcome));
        let (mut cases, mut scenarios) = (Vec::from_iter(fatal), Vec::new());
        let mut failures = failures.into_iter().into_group_map_by(|failure| failure.operation);
        let mask = Secrets::of(settings, &[]).masker();
        for (index, (operation, tally)) in api.operations.iter().zip(tallies).enumerate() {
            let Some(failures) = failures.remove(&index) else {
                cases.push((operation.name(), tally.outcome(operation.obstacle())));
                continue;
            };
            for Failure { breach, mut steps, .. } in failures {
                // Once the bug is fixed, the last call may be refused and have no id to give.
                steps.last_mut().into_iter().for_each(|step| step.capture.clear());
                let name = format!("{}: {}", operation.name(), breach.rule);
                let reason = Some(shortened(&mask(&steps.iter().map(outline).join("\n"))));
                cases.push((name.clone(), Outcome { reason, guards: vec![], ..breach.outcome }));
                scenarios.push(Scenario { name, steps, ..Scenario::default() });
            }
        }
        let outcomes = cases.iter().map(|(_, outcome)| outcome.clone()).collect();
        let item =
            |(name, it): (String, Outcome)| Item::new(&name, vec![], Work::Settled(it.into()));
        let contracts = [Contract {
            consumer: "explore".to_owned(),
            kind: ContractKind::Fixtures,
            source: "generated".to_owned(),
            is_pending: false,
            items: cases.into_iter().map(item).collect(),
        }];
        let mut report =
            Report::new(&Plan::new(&contracts, settings, &Filter::default()), outcomes);
        report.success &= !interrupted && calls > 0;
        Exploration { report, sequences, calls, interrupted, left_behind, scenarios }
    }
}

fn outline(Step { name, request, .. }: &Step) -> String {
    let fill = |path: String, (name, value): (&String, &contract_model::fixture::Scalar)| {
        path.replace(&format!("{{{name}}}"), &value.0)
    };
    let path = request.params.iter().fold(request.path.clone(), fill);
    let body = request.body.iter().map(|body| format!(" {body}")).join("");
    format!("{name}: {} {path}{body}", request.method)
}

//! What a run found, and its renderings. Its JSON form is the JSON report.

mod junit;
mod markdown;
mod tap;
mod text;

use std::collections::BTreeMap;

use contract_model::{ContractKind, text::count};
use itertools::Itertools;
use serde::Serialize;

pub use self::{junit::junit, markdown::markdown, tap::tap};
use crate::{Outcome, Plan, Status};

#[derive(Debug, Serialize)]
pub struct Report {
    /// Whether the provider's build may go on.
    pub success: bool,
    pub filtered: bool,
    /// Examples stood in for the provider, so this says nothing of it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub offline: bool,
    pub summary: Summary,
    /// One for each contract, in the order in which they were given.
    pub contracts: Vec<ContractReport>,
}

#[derive(Debug, Serialize)]
pub struct Summary {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub unverified: usize,
    /// Those of the failed and unverified that do not fail the run.
    pub pending: usize,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ContractReport {
    pub consumer: String,
    pub kind: ContractKind,
    pub source: String,
    pub pending: bool,
    pub cases: Vec<CaseReport>,
    /// The guards that were false in every variant, so that what they guard was never checked.
    pub guards_never_true: Vec<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CaseReport {
    pub id: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interaction_id: Option<String>,
    pub states: Vec<String>,
    pub pending: bool,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The command that runs only this case, if the caller has one to give.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
}

impl Report {
    pub(crate) fn new(plan: &Plan, outcomes: Vec<Outcome>) -> Self {
        let mut ended =
            plan.cases.iter().zip(outcomes).into_group_map_by(|(case, _)| case.contract);
        let contracts = plan.contracts.iter().enumerate().map(|(index, contract)| {
            let mut guards = BTreeMap::<_, bool>::new();
            let cases = ended.remove(&index).into_iter().flatten().map(|(case, outcome)| {
                for (guard, was_true) in &outcome.guards {
                    let guard = format!("{guard} of {:?}", case.item.description);
                    *guards.entry(guard).or_default() |= was_true;
                }
                CaseReport {
                    id: case.id.clone(),
                    name: case.name.clone(),
                    interaction_id: case.item.id.clone(),
                    states: case.item.states.iter().map(|state| state.name.clone()).collect(),
                    pending: contract.is_pending || case.item.is_pending,
                    outcome,
                    rerun: None,
                }
            });
            let cases = cases.collect();
            guards.retain(|_, was_true| !*was_true);
            ContractReport {
                consumer: contract.consumer.clone(),
                kind: contract.kind,
                source: contract.source.clone(),
                pending: contract.is_pending,
                cases,
                guards_never_true: guards.into_keys().collect(),
            }
        });
        let contracts = contracts.collect_vec();
        let cases = || contracts.iter().flat_map(|contract| &contract.cases);
        let with = |status| cases().filter(|case| case.outcome.status == status).count();
        let summary = Summary {
            passed: with(Status::Passed),
            failed: with(Status::Failed),
            skipped: with(Status::Skipped),
            unverified: with(Status::Unverified),
            pending: cases().filter(|case| case.pending && case.is_unmet()).count(),
        };
        let is_blocked = cases().any(CaseReport::blocks);
        let skipped_all = summary.passed == 0 && cases().any(|case| !case.pending);
        let found_nothing = contracts.is_empty() || (plan.is_filtered && plan.cases.is_empty());
        let success = !(is_blocked || skipped_all || found_nothing);
        Self { success, filtered: plan.is_filtered, offline: false, summary, contracts }
    }

    /// Whether it failed though no case did, as when there was nothing to check.
    fn fails_as_a_whole(&self) -> bool {
        !self.success && !self.contracts.iter().flat_map(|it| &it.cases).any(CaseReport::blocks)
    }

    /// The run in one line.
    pub fn conclusion(&self) -> String {
        let Summary { passed, failed, skipped, unverified, pending } = self.summary;
        if self.contracts.is_empty() {
            return "no contracts were found".to_owned();
        } else if self.filtered && passed + failed + skipped + unverified == 0 {
            return "no case matches the filter".to_owned();
        }
        let others = [(failed, "failed"), (skipped, "skipped"), (unverified, "not verified")];
        let others = others.iter().filter(|(number, _)| *number > 0);
        let others = others.map(|(number, word)| format!(", {number} {word}")).join("");
        let pending =
            if pending > 0 { format!(" ({pending} of them pending)") } else { String::new() };
        let contracts = count(self.contracts.len(), "contract");
        let mode = if self.offline { " offline" } else { "" };
        format!("{contracts}{mode}: {passed} passed{others}{pending}")
    }
}

impl ContractReport {
    pub fn title(&self) -> String {
        let pending = if self.pending { ", pending" } else { "" };
        format!("{} ({}, {}{pending})", self.consumer, self.kind.noun(), self.source)
    }

    pub fn with_status(&self, status: Status) -> impl Iterator<Item = &CaseReport> {
        self.cases.iter().filter(move |case| case.outcome.status == status)
    }
}

impl CaseReport {
    /// Failed, or not verified.
    pub fn is_unmet(&self) -> bool {
        matches!(self.outcome.status, Status::Failed | Status::Unverified)
    }

    pub fn blocks(&self) -> bool {
        self.is_unmet() && !self.pending
    }
}

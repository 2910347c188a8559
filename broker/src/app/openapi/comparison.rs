//! What one document makes of one contract.

use std::panic::{AssertUnwindSafe, catch_unwind};

use contract_compat::openapi::{self, Checked, Document, Problem, Report};
use contract_model::{ContractKind, Fault, gate::Outcome, text::count};
use contract_store::{Db, Id, openapi::ProviderContract};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::stored::{self, Parsed};
use crate::error::Result;

/// How many errors, and how many warnings, are kept of one interaction.
const MOST_PROBLEMS: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct Comparison {
    pub outcome: Outcome,
    /// Why the outcome is partial.
    note: Option<String>,
    /// In the shape that verifiers report.
    tests: Vec<Value>,
    skipped: Vec<String>,
}

impl Comparison {
    /// Never fails: one bad pair must not keep the others, or a publication, from being stored.
    pub fn make(document: &Result<Document, Fault>, kind: ContractKind, contract: &str) -> Self {
        let check = || {
            let document = document.as_ref().map_err(ToString::to_string)?;
            let parsed = Parsed::new(kind, contract).map_err(|error| error.to_string())?;
            Ok(document.check(parsed.contract()))
        };
        let checked = catch_unwind(AssertUnwindSafe(check));
        match checked.unwrap_or_else(|_| Err("the broker failed".to_owned())) {
            Ok(report) => Self::of(&report),
            Err(cause) => Self {
                outcome: Outcome::Partial,
                note: Some(format!("The two could not be compared: {cause}")),
                tests: Vec::new(),
                skipped: Vec::new(),
            },
        }
    }

    fn of(report: &Report) -> Self {
        let (unknown, decided): (Vec<_>, Vec<_>) =
            report.interactions.iter().partition(|it| it.outcome == openapi::Outcome::Unknown);
        let note = unknown.first().map(|first| {
            format!(
                "It leaves {} to a live run, such as \"{}\": {}.",
                count(unknown.len(), "case"),
                first.description,
                first.errors.first().map_or("", |error| &error.message)
            )
        });
        Self {
            outcome: match report.outcome {
                openapi::Outcome::Passed => Outcome::Passed,
                openapi::Outcome::Unknown => Outcome::Partial,
                openapi::Outcome::Failed => Outcome::Failed,
            },
            note,
            tests: decided.into_iter().map(test_result).collect(),
            skipped: unknown.iter().map(|it| it.description.clone()).collect(),
        }
    }

    pub fn kept(db: &mut Db, of: &ProviderContract, content: Id) -> Result<Option<Self>> {
        db.comparison(of.document_id, content)?.map(|text| stored::json(&text)).transpose()
    }

    pub fn keep(&self, db: &mut Db, of: &ProviderContract, content: Id) -> Result<()> {
        Ok(db.keep_comparison(of.document_id, content, &json!(self).to_string())?)
    }

    /// The outcome and report for a version. A document is only as good as the tests behind it.
    pub fn result(&self, of: &ProviderContract) -> (Outcome, Value) {
        let outcome = match (of.tests_passed, self.outcome) {
            (Some(false), _) => Outcome::Failed,
            (None, Outcome::Passed) => Outcome::Partial,
            (_, outcome) => outcome,
        };
        let mut report =
            json!({"method": "static", "document": of.digest, "testResults": self.tests});
        let note = doubt_about(of).into_iter().chain(self.note.as_deref()).join(" ");
        if !note.is_empty() {
            report["note"] = note.into();
        }
        if !self.skipped.is_empty() {
            report["skipped"] = json!(self.skipped);
        }
        (outcome, report)
    }
}

/// Why the document cannot give a yes.
pub fn doubt_about(contract: &ProviderContract) -> Option<&'static str> {
    match contract.tests_passed {
        Some(true) => None,
        Some(false) => Some("The provider's own tests of this document failed."),
        None => Some(
            "The provider has not reported its own tests of this document. Report them with \
             publish-provider-contract --verification-exit-code N --verifier NAME.",
        ),
    }
}

fn test_result(checked: &Checked) -> Value {
    let listed = |problems: &[Problem]| {
        let each = problems.iter().take(MOST_PROBLEMS);
        each.map(|it| json!({"identifier": it.place, "description": it.message, "rule": it.rule}))
            .collect_vec()
    };
    let mut test = json!({
        "interactionDescription": checked.description,
        "success": checked.outcome == openapi::Outcome::Passed,
        "mismatches": listed(&checked.errors),
    });
    if !checked.warnings.is_empty() {
        test["warnings"] = listed(&checked.warnings).into();
    }
    test
}

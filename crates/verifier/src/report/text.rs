//! The words that all reports share.

use itertools::Itertools;
use similar::TextDiff;

use super::CaseReport;
use crate::{Mismatch, Status};

impl CaseReport {
    pub fn title(&self) -> String {
        let states = self.states.iter().filter(|state| !state.is_empty()).join(" and ");
        if states.is_empty() { self.name.clone() } else { format!("{}, given {states}", self.name) }
    }

    pub fn verdict(&self) -> &'static str {
        match (self.outcome.status, self.pending) {
            (Status::Passed, _) => "passed",
            (Status::Skipped, _) => "skipped",
            (Status::Failed, false) => "failed",
            (Status::Failed, true) => "failed, but pending",
            (Status::Unverified, false) => "not verified",
            (Status::Unverified, true) => "not verified, but pending",
        }
    }

    /// Why it did not pass. A diff's lines start with `  - ` or `  + `.
    pub fn details(&self) -> String {
        let outcome = &self.outcome;
        let parts = (outcome.reason.iter().cloned())
            .chain(outcome.mismatches.iter().map(describe))
            .chain(outcome.exchange.clone())
            .chain(self.rerun.iter().map(|command| format!("rerun: {command}")));
        parts.collect_vec().join("\n")
    }
}

fn describe(
    Mismatch { attribute, identifier, description, expected, actual }: &Mismatch,
) -> String {
    let place = format!("{attribute} {identifier}");
    let mut lines = vec![format!("{}: {}", place.trim_end(), description.replace('\n', "\n  "))];
    let [expected, actual] = [expected, actual].map(|side| match side.as_deref() {
        None | Some("") => String::new(),
        Some(text) => format!("{text}\n"),
    });
    // The description of a status says it all.
    if *attribute != "status" {
        let diff = TextDiff::from_lines(&expected, &actual);
        let changes = diff.iter_all_changes();
        lines.extend(changes.map(|it| format!("  {} {}", it.tag(), it.value().trim_end())));
    }
    lines.join("\n")
}

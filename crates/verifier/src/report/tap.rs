//! The Test Anything Protocol, version 13.

use itertools::Itertools;
use serde_json::json;

use super::Report;
use crate::Status;

pub fn tap(report: &Report) -> String {
    let cases = (report.contracts.iter())
        .flat_map(|contract| contract.cases.iter().map(move |case| (contract, case)))
        .collect_vec();
    let mut lines = vec!["TAP version 13".to_owned(), format!("1..{}", cases.len())];
    for (number, (contract, case)) in (1..).zip(cases) {
        let (word, directive) = match case.outcome.status {
            Status::Passed => ("ok", ""),
            Status::Skipped => ("ok", " # SKIP"),
            _ if case.pending => ("not ok", " # TODO pending"),
            _ => ("not ok", ""),
        };
        // A `#` in a name would start a directive, and a line break another test.
        let name = format!("{}: {}", contract.consumer, case.title());
        let name = name.replace('\\', "\\\\").replace('#', "\\#").replace(char::is_control, " ");
        lines.push(format!("{word} {number} - {name}{directive}"));
        if case.outcome.status != Status::Passed {
            lines.push(format!("  ---\n  message: {}\n  ...", json!(case.details())));
        }
    }
    if report.fails_as_a_whole() {
        lines.push(format!("Bail out! {}", report.conclusion()));
    }
    lines.join("\n") + "\n"
}

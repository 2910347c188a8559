//! A job summary for GitHub.

use super::Report;
use crate::Status;

/// GitHub drops a summary of more than 1 MiB.
const MAX_DETAILS_BYTES: usize = 500_000;

pub fn markdown(report: &Report) -> String {
    let verdict = if report.success { "passed" } else { "failed" };
    let mut page = format!("## Contract verification {verdict}\n\n{}\n\n", report.conclusion());
    page += "| Contract | Passed | Failed | Skipped | Not verified |\n|---|--:|--:|--:|--:|\n";
    let mut details = String::new();
    for contract in &report.contracts {
        page += &format!("| {} |", escaped(&contract.title()));
        for status in [Status::Passed, Status::Failed, Status::Skipped, Status::Unverified] {
            page += &format!(" {} |", contract.with_status(status).count());
        }
        page.push('\n');
        for case in contract.cases.iter().filter(|case| case.outcome.status != Status::Passed) {
            if details.len() < MAX_DETAILS_BYTES {
                let title = escaped(&format!("{}: {}", contract.consumer, case.title()));
                // An indented block has no fence that the text could close.
                let block = case.details().replace('\r', " ").replace('\n', "\n    ");
                details += &format!("\n**{}**: {title}\n\n    {block}\n", case.verdict());
            }
        }
    }
    if details.len() >= MAX_DETAILS_BYTES {
        details += "\nThe job's log has the rest.\n";
    }
    page + &details
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        _ if c.is_control() => " ".to_owned(),
        _ if c.is_ascii_punctuation() => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

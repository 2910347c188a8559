//! What the import tells its user at the end.

use contract_model::{gate::Verdict, text::count};

use super::{
    Error, Result,
    comparison::{Answers, Fault},
    history::History,
};

/// The source chose these names, so they must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

pub fn brought(history: &History, omissions: &[String]) {
    let History { environments, applications, placements, integrations } = history;
    println!(
        "Imported {}, {}, {}, {}, {} and {} of deployment or release.",
        count(environments.len(), "environment"),
        count(applications.len(), "application"),
        count(applications.iter().map(|it| it.versions.len()).sum(), "version"),
        count(integrations.iter().map(|it| it.publications.len()).sum(), "pact"),
        count(integrations.iter().map(|it| it.results.len()).sum(), "result"),
        count(placements.len(), "record"),
    );
    println!("Not brought:");
    println!("  - whether a result was for a pending or work-in-progress pact: no route tells");
    for omission in omissions {
        println!("  - {}", printable(omission));
    }
}

/// Fails if a difference has no known cause.
pub fn compared(all: &[Answers]) -> Result<()> {
    let differing = Vec::from_iter(all.iter().filter(|answers| answers.differ()));
    let (questions, same) = (count(all.len(), "question"), all.len() - differing.len());
    println!("Asked both brokers {questions} about live versions; they agree on {same}.");
    for Answers { question, theirs, ours, reasons, fault } in &differing {
        let theirs = theirs.map_or("gave no answer".to_owned(), says);
        let heading = format!("{question}: the source {theirs}, this broker {}.", says(*ours));
        println!("  - {}\n    {}", printable(&heading), cause(*fault));
        reasons.iter().for_each(|reason| println!("    {}", printable(reason)));
    }
    match differing.iter().filter(|answers| answers.fault.is_none()).count() {
        0 => Ok(()),
        unexplained => Err(Error::Stopped(format!(
            "the history is imported, with {} of no known cause. If the source changed meanwhile, \
             run this again.",
            count(unexplained, "difference")
        ))),
    }
}

fn says(verdict: Verdict) -> String {
    format!("says {}", verdict.word())
}

fn cause(fault: Option<Fault>) -> &'static str {
    match fault {
        Some(Fault::CutsRows) => "Known fault: the Pact Broker judges only the first 100 rows.",
        Some(Fault::NewestOnly) => {
            "Known fault: the Pact Broker looks only at the newest live provider version."
        }
        Some(Fault::OverlooksUnverified) => {
            "Known fault: the Pact Broker overlooks a live provider version that has no result."
        }
        None => "No known cause.",
    }
}

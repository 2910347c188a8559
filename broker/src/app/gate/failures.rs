//! What a verifier's report says went wrong or was left out, in a few short lines.

use contract_model::{ContractKind, pact::Pact, text::count};
use contract_store::{Content, Db, Id};
use itertools::Itertools;
use serde_json::Value;

use crate::error::Result;

const MOST_FAILURES: usize = 3;
const LONGEST_TEXT: usize = 200;

pub fn of(db: &mut Db, content: Content, result: Id) -> Result<Vec<String>> {
    let report: Value = db.report(result)?.and_then(|json| json.parse().ok()).unwrap_or_default();
    // The Ruby verifier wraps its list, and has words of its own.
    let tests = report["testResults"].as_array().or(report["testResults"]["tests"].as_array());
    let failed = tests
        .into_iter()
        .flatten()
        .filter(|it| it["success"] == false || it["status"] == "failed")
        .collect_vec();
    let mut lines = Vec::new();
    for test in failed.iter().take(MOST_FAILURES) {
        let name = first_text([&test["interactionDescription"], &test["testDescription"]]);
        let name = name.map_or_else(
            || described(db, content, &test["interactionId"]),
            |name| Ok(Some(name)),
        )?;
        let mismatch = &test["mismatches"][0];
        let place = first_text([&mismatch["identifier"], &mismatch["attribute"]])
            .map(|place| format!(" at {place}"));
        let cause = first_text([
            &mismatch["description"],
            &test["exceptions"][0]["message"],
            &test["exception"]["message"],
        ]);
        lines.push(format!(
            "{} failed{}{}",
            name.map_or("An interaction".to_owned(), |name| format!("\"{name}\"")),
            place.unwrap_or_default(),
            cause.map_or(".".to_owned(), |cause| format!(": {cause}"))
        ));
    }
    let untold = failed.len() - lines.len();
    lines.extend((untold > 0).then(|| format!("And {}.", count(untold, "more failure"))));
    let skipped = report["skipped"].as_array().into_iter().flatten().filter_map(Value::as_str);
    lines.extend(
        skipped.take(MOST_FAILURES).map(|name| format!("\"{}\" was not checked.", one_line(name))),
    );
    lines.extend(first_text([&report["note"]]));
    lines.extend(first_text([&report["buildUrl"]]).map(|url| format!("The build: {url}")));
    Ok(lines)
}

/// Some verifiers name an interaction only by its id.
fn described(db: &mut Db, content: Content, id: &Value) -> Result<Option<String>> {
    let Some(id) = id.as_str().filter(|_| content.kind == ContractKind::Pact) else {
        return Ok(None);
    };
    let document = db.document(content.id)?;
    let interactions = Pact::parse(&document)?.interactions;
    Ok(interactions
        .iter()
        .find(|it| it.digest.to_string() == id)
        .map(|it| one_line(it.description())))
}

fn first_text<const N: usize>(candidates: [&Value; N]) -> Option<String> {
    candidates.into_iter().filter_map(Value::as_str).find(|text| !text.is_empty()).map(one_line)
}

/// Clients print this as it is, so it must not be able to steer a terminal.
fn one_line(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).take(LONGEST_TEXT).collect()
}

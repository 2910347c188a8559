use contract_model::{
    gate::{Reason, Tally, Verdict},
    text::count,
};

use super::{Question, evidence::Evidence};
use crate::app::{Level, Notice};

/// How many blocking rows are spelt out.
const MOST_REASONS: usize = 20;

pub struct Answer {
    pub verdict: Verdict,
    pub tally: Tally,
    /// How many rows did not count, if anything was to be ignored.
    pub ignored: Option<usize>,
    pub notices: Vec<Notice>,
}

impl Answer {
    pub(super) fn judge(question: &Question, evidence: &Evidence) -> Self {
        let target = question.target.as_ref().map_or("at all".to_owned(), ToString::to_string);
        let (mut tally, mut ignored) = (Tally::default(), 0);
        let mut notices = warnings(question, evidence);
        notices.extend(evidence.absent.iter().map(|absence| Level::Error.says(absence)));
        for item in evidence.items() {
            let row = item.row();
            if item.is_ignored {
                ignored += 1;
                continue;
            }
            tally.count(row.verdict());
            if row.verdict() != Verdict::Yes && tally.failed + tally.unknown <= MOST_REASONS {
                notices.push(Level::Error.says(Reason { row, target: &target }.to_string()));
            }
        }
        let verdict = if evidence.absent.is_empty() { tally.verdict() } else { Verdict::No };
        let untold = (tally.failed + tally.unknown).saturating_sub(MOST_REASONS);
        notices.extend(match (verdict, tally.success) {
            (Verdict::Yes, 0) => Some(Level::Success.says("No contract stands in the way.")),
            (Verdict::Yes, passes) => {
                Some(Level::Success.says(format!("Every required verification passed ({passes}).")))
            }
            _ => (untold > 0)
                .then(|| Level::Error.says(format!("And {} more.", count(untold, "reason")))),
        });
        Self { verdict, tally, ignored: (!question.ignored.is_empty()).then_some(ignored), notices }
    }
}

fn warnings(question: &Question, evidence: &Evidence) -> Vec<Notice> {
    let mut warnings: Vec<_> = evidence
        .needlessly_ignored
        .iter()
        .map(|absence| format!("Nothing to ignore: {absence}"))
        .collect();
    if question.selectors.iter().any(|selector| selector.latest) {
        warnings.push(
            "`latest` can change while a build runs. Name the version that you deploy.".into(),
        );
    }
    warnings.into_iter().map(|text| Level::Warning.says(text)).collect()
}

use contract_model::{
    api::gate::{Explained, Judgement, Summary},
    gate::{Tally, Verdict},
    text::count,
};
use contract_store::Db;
use itertools::Itertools;

use super::{advice, evidence::Evidence};
use crate::{
    app::{Level, Notice},
    error::{Error, Result},
    http::Links,
};

/// How many blocking pairs the notices spell out.
const MOST_REASONS: usize = 20;
/// How many pairs an answer lists one by one.
const MOST_PAIRS: usize = 100_000;

pub struct Answer {
    pub verdict: Verdict,
    tally: Tally,
    ignored: Option<usize>,
    pub notices: Vec<Notice>,
    /// Whether its evidence can grow stale.
    pub is_perishable: bool,
}

impl Answer {
    /// With links to put in commands, each reason comes with advice.
    pub(super) fn judge(db: &mut Db, links: Option<&Links>, evidence: &Evidence) -> Result<Self> {
        let mut answer = Self::count(evidence);
        let blocking = evidence
            .items()
            .filter(|it| !it.is_ignored && it.check.assessment.verdict != Verdict::Yes);
        let explained: Vec<_> = blocking
            .take(MOST_REASONS)
            .map(|item| advice::explain(db, links, evidence, item))
            .try_collect()?;
        answer.conclude(&explained);
        Ok(answer)
    }

    fn count(evidence: &Evidence) -> Self {
        let (mut tally, mut ignored) = (Tally::default(), 0);
        for item in evidence.items() {
            if item.is_ignored {
                ignored += 1;
            } else {
                tally.count(item.check.assessment.verdict);
            }
        }
        let objections = evidence.objections.iter().map(|(_, text)| text.clone()).collect_vec();
        Self {
            verdict: tally.verdict(&objections),
            tally,
            ignored: (!evidence.meeting.ignored.is_empty()).then_some(ignored),
            notices: remarks(evidence),
            is_perishable: evidence.policy.max_evidence_age.is_some(),
        }
    }

    fn conclude(&mut self, blocking: &[Explained]) {
        self.notices
            .extend(blocking.iter().map(|explained| Level::Error.says(explained.to_string())));
        let untold = self.tally.failed + self.tally.unknown - blocking.len();
        self.notices.extend(match (self.verdict, self.tally.success) {
            (Verdict::Yes, 0) => Some(Level::Success.says("No contract stands in the way.")),
            (Verdict::Yes, passes) => {
                Some(Level::Success.says(format!("Every required verification passed ({passes}).")))
            }
            _ => (untold > 0)
                .then(|| Level::Error.says(format!("And {}.", count(untold, "more reason")))),
        });
    }

    pub fn summary(&self) -> Summary {
        Summary {
            deployable: self.verdict.deployable(),
            reason: self.notices.iter().map(|notice| &notice.text).join("\n"),
            tally: self.tally,
            ignored: self.ignored,
        }
    }
}

/// What is to be said besides the pairs.
pub(super) fn remarks(evidence: &Evidence) -> Vec<Notice> {
    let warnings = evidence.meeting.warnings.iter().unique().map(|text| Level::Warning.says(text));
    warnings.chain(evidence.objections.iter().map(|(_, text)| Level::Error.says(text))).collect()
}

pub(super) fn judgement(
    db: &mut Db,
    links: Option<&Links>,
    evidence: &Evidence,
) -> Result<Judgement> {
    if evidence.items().nth(MOST_PAIRS).is_some() {
        return Err(Error::invalid(
            "versions",
            format!("these make more than {MOST_PAIRS} pairs; name fewer"),
        ));
    }
    let mut answer = Answer::count(evidence);
    let notices = answer.notices.clone();
    let items = evidence
        .items()
        .sorted_by_key(|it| (it.is_ignored, it.check.assessment.verdict == Verdict::Yes));
    let pairs: Vec<_> =
        items.map(|item| advice::explain(db, links, evidence, item)).try_collect()?;
    answer.conclude(&pairs[..MOST_REASONS.min(answer.tally.failed + answer.tally.unknown)]);
    Ok(Judgement {
        verdict: answer.verdict,
        summary: answer.summary(),
        notices,
        versions: evidence.meeting.named_versions(),
        pairs,
    })
}

//! Asks both brokers whether each live version can be deployed where it is, and to production.

use std::{collections::HashSet, fmt};

use contract_model::gate::Verdict;
use contract_store::Db;
use itertools::Itertools;

use super::{
    Error, Result,
    history::History,
    source::{Source, wire::Matrix},
};
use crate::app::{
    Level,
    gate::{self, LatestBy, Selector, Showing},
    pick::Pick,
};
use crate::http::Links;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Question {
    application: String,
    version: String,
    environment: String,
}

pub struct Answers {
    pub question: Question,
    pub theirs: Option<Verdict>,
    pub ours: Verdict,
    /// Why this broker blocks.
    pub reasons: Vec<String>,
    /// Why the source differs, if that is known.
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy)]
pub enum Fault {
    CutsRows,
    NewestOnly,
    OverlooksUnverified,
}

impl Answers {
    pub fn differ(&self) -> bool {
        !self.theirs.is_some_and(|theirs| self.agree_with(theirs))
    }

    /// No and unknown both block, and the brokers choose between them differently.
    fn agree_with(&self, verdict: Verdict) -> bool {
        (verdict == Verdict::Yes) == (self.ours == Verdict::Yes)
    }
}

pub async fn compare(source: &Source, history: &History) -> Result<Vec<Answers>> {
    let live = history.placements.iter().filter(|placement| placement.ended_at.is_none());
    let questions = live.flat_map(|live| {
        let targets = history.environments.iter();
        targets.filter(|to| to.details.production || to.uuid == live.environment).map(|to| {
            Question {
                application: live.application.clone(),
                version: live.version.clone(),
                environment: to.details.name.clone(),
            }
        })
    });
    source.each("Comparing answers", questions.sorted().dedup(), |it| ask(source, it)).await
}

async fn ask(source: &Source, question: Question) -> Result<Answers> {
    // As the Ruby client asks, since that is the answer which pipelines have been getting.
    let theirs = match source.matrix(&question.query("cvp")).await {
        Err(Error::Withheld(_)) => None,
        answer => Some(answer?.verdict()),
    };
    let ours = question.ours();
    let answer = source.store.scan(move |db| gate::judge(db, &ours)).await?;
    let reasons = answer.notices.into_iter().filter(|notice| notice.level == Level::Error);
    let reasons = reasons.map(|notice| notice.text).collect();
    let mut answers = Answers { question, theirs, ours: answer.verdict, reasons, fault: None };
    if theirs.is_some() && answers.differ() {
        answers.fault = explain(source, &answers).await?;
    }
    Ok(answers)
}

/// Asks again in ways that avoid one fault after another, to see which of them was at work.
async fn explain(source: &Source, answers: &Answers) -> Result<Option<Fault>> {
    let question = answers.question.clone();
    if answers.agree_with(source.whole_matrix(&question.query("cvp")).await?.verdict()) {
        return Ok(Some(Fault::CutsRows));
    }
    if answers.ours == Verdict::Yes {
        return Ok(None);
    }
    let theirs = source.whole_matrix(&question.query("cvpv")).await?;
    if answers.agree_with(theirs.verdict()) {
        return Ok(Some(Fault::NewestOnly));
    }
    let is_overlooked = source.store.scan(move |db| is_overlooked(db, &question, &theirs)).await?;
    Ok(is_overlooked.then_some(Fault::OverlooksUnverified))
}

/// Whether all that blocks here is provider versions without a result, which have none at the
/// source either, for pacts that another version passed there.
fn is_overlooked(db: &mut Db, question: &Question, theirs: &Matrix) -> Result<bool> {
    let showing = Showing { latest_by: Some(LatestBy::PairOfVersions), ..Showing::default() };
    let (_, table) = gate::ask(db, &Links::new(String::new()), &question.ours(), &showing)?;
    let verified = theirs.matrix.iter().filter(|row| row.verification_result.is_some());
    let verifiers = verified.into_grouping_map_by(|row| {
        (row.consumer.name.as_str(), row.consumer.number(), row.provider.name.as_str())
    });
    let verifiers = verifiers.fold(HashSet::new(), |mut versions, _, row| {
        versions.extend(row.provider.number());
        versions
    });
    let mut blocking = table.lines.iter().filter(|line| line.success != Some(true)).peekable();
    Ok(blocking.peek().is_some()
        && blocking.all(|line| {
            let pair = &table.integrations[&line.publication.content.integration_id];
            let pact = (&*pair.consumer, Some(&*line.publication.version), &*pair.provider);
            let both = line.provider_version.as_ref().zip(verifiers.get(&pact));
            line.result.is_none()
                && both.is_some_and(|((_, number), others)| !others.contains(number.as_str()))
        }))
}

impl Question {
    fn query<'a>(&'a self, latest_by: &'a str) -> [(&'a str, &'a str); 4] {
        [
            ("q[][pacticipant]", &self.application),
            ("q[][version]", &self.version),
            ("latestby", latest_by),
            ("environment", &self.environment),
        ]
    }

    fn ours(&self) -> gate::Question {
        let Self { application, version, environment } = self.clone();
        gate::Question {
            selectors: vec![Selector {
                application,
                version: Some(version),
                ..Selector::default()
            }],
            target: Some(Pick::live_in(environment)),
            ignored: Vec::new(),
        }
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} to {}", self.application, self.version, self.environment)
    }
}

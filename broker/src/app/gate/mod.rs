//! Can this version go there? A `question` is resolved to the versions that would meet (`meeting`),
//! their `evidence` is gathered, and the `answer` judges all of it. `advice` says what would turn
//! it into a yes. `table` only chooses what to show, and has no say in the verdict.

mod advice;
mod answer;
pub mod decisions;
mod evidence;
mod failures;
mod meeting;
pub mod newest;
pub mod plan;
pub mod policy;
mod question;
mod remarks;
mod table;

pub use answer::Answer;
use contract_model::{
    api::gate::Judgement,
    gate::{Assessment, Policy, Verdict},
};
use contract_store::{Content, Db, Id, Verification};
pub use question::{Question, Replacing, Selector};
pub use table::{LatestBy, Line, Showing, Table};

use self::evidence::Evidence;
use crate::{error::Result, http::Links};

/// The verdict and its reasons, without advice.
pub fn judge(db: &mut Db, question: &Question) -> Result<Answer> {
    let evidence = Evidence::gather(db, question)?;
    Answer::judge(db, None, &evidence)
}

/// The answer for Pact clients.
pub fn ask(
    db: &mut Db,
    links: &Links,
    question: &Question,
    showing: &Showing,
) -> Result<(Answer, Table)> {
    let evidence = Evidence::gather(db, question)?;
    Ok((Answer::judge(db, Some(links), &evidence)?, Table::of(db, evidence, showing)?))
}

/// The answer with every pair, and advice for each that blocks.
pub fn explain(db: &mut Db, links: &Links, question: &Question) -> Result<Judgement> {
    let evidence = Evidence::gather(db, question)?;
    answer::judgement(db, Some(links), &evidence)
}

/// The provider versions and contents that the question needs, and that have no result.
pub fn unverified(db: &mut Db, question: &Question) -> Result<Vec<(Id, Content)>> {
    let evidence = Evidence::gather(db, question)?;
    let bare = evidence.items().filter(|item| item.check.results.is_empty());
    Ok(bare.filter_map(|it| Some((it.provider_version_id()?, it.publication.content))).collect())
}

/// Whether the provider version passed the content when it last ran it.
pub fn has_passed(db: &mut Db, content: Id, version: Id) -> Result<bool> {
    let results = db.results_of_pairs(&[(content, version)])?;
    let live_only = Policy { accept_static_evidence: false, ..Policy::default() };
    Ok(Assessment::of(results.iter().map(Verification::run), &live_only, db.now.utc()).verdict
        == Verdict::Yes)
}

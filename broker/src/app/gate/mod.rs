//! Can this version go there? `question` says what is asked, `evidence` gathers what bears on it,
//! and `answer` judges all of that. `table` only chooses what to show, and has no say in the verdict.

mod answer;
mod evidence;
mod question;
mod table;

pub use answer::Answer;
use contract_store::Db;
pub use question::{Question, Selector};
pub use table::{LatestBy, Line, Showing, Table};

use self::evidence::Evidence;
use crate::error::Result;

pub fn judge(db: &mut Db, question: &Question) -> Result<Answer> {
    Ok(Answer::judge(question, &Evidence::gather(db, question)?))
}

pub fn ask(db: &mut Db, question: &Question, showing: &Showing) -> Result<(Answer, Table)> {
    let evidence = Evidence::gather(db, question)?;
    Ok((Answer::judge(question, &evidence), Table::of(db, evidence, showing)?))
}

//! The newest version of a branch that can go. With `before`, the one to roll back to.

use contract_model::{
    api::gate::{Newest, NewestQuery},
    gate::Verdict,
};
use contract_store::{Db, Id, RefKind, Window};

use super::{Question, Selector, judge};
use crate::{
    app::{Level, applications, environments, pick::Pick, refs, versions},
    error::{Error, Result},
};

const MOST_VERSIONS: i64 = 500;

pub fn find(db: &mut Db, query: NewestQuery) -> Result<Newest> {
    let NewestQuery { application, environment, branch, before } = query;
    environments::named_in(db, "environment", &environment)?;
    let main = applications::named_in(db, "application", &application)?.details.main_branch;
    let branch = branch.or(main).ok_or_else(|| {
        Error::invalid("branch", format!("is needed, as {application} has no main branch"))
    })?;
    let branch = refs::find(db, &application, RefKind::Branch, &branch)?;
    let before = before.map(|number| versions::find(db, &application, &number)).transpose()?;
    let before = before.map_or(Id::MAX, |version| version.id);
    let mut passed_over = Vec::new();
    for version in db.versions_before(branch.id, before, Window::first(MOST_VERSIONS))? {
        let selector = Selector {
            application: application.clone(),
            version: Some(version.number.clone()),
            ..Selector::default()
        };
        let target = Some(Pick::live_in(environment.clone()));
        let answer =
            judge(db, &Question { selectors: vec![selector], target, ignored: Vec::new() })?;
        if answer.verdict == Verdict::Yes {
            return Ok(Newest {
                version: Some(version.number),
                passed_over,
                notices: answer.notices,
            });
        }
        passed_over.push(version.number);
    }
    let text = format!(
        "None of the {} newest versions on {} can go to {environment}.",
        passed_over.len(),
        branch.name
    );
    Ok(Newest { version: None, passed_over, notices: vec![Level::Error.says(text)] })
}

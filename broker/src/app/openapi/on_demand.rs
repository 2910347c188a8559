//! Pairs that nobody expected to meet, such as those of a rollback, are compared when the gate is asked.

use contract_model::api::gate::{Ask, Newest, NewestQuery, Subject};
use contract_store::{Db, Id, Store};
use itertools::Itertools;

use super::{backlog, results};
use crate::{
    app::gate::{self, Question, Replacing},
    error::{Error, Result},
};

/// Asks a narrow question. If the answer is unknown and documents can help, compares and asks again.
pub async fn answer<T: Send + 'static>(
    store: &Store,
    question: Question,
    ask: impl Fn(&mut Db, &Question) -> Result<T> + Send + 'static,
    is_unknown: fn(&T) -> bool,
) -> Result<T> {
    let first = move |db: &mut Db| {
        let answer = ask(db, &question)?;
        let lacking = if is_unknown(&answer) { lacking(db, &question)? } else { Vec::new() };
        Ok::<_, Error>((answer, lacking, question, ask))
    };
    let (answer, lacking, question, ask) = store.read(first).await?;
    if lacking.is_empty() {
        return Ok(answer);
    }
    compare(store, lacking).await?;
    store.read(move |db| ask(db, &question)).await
}

/// Looks once more if documents can help a version that was passed over.
pub async fn newest(store: &Store, query: NewestQuery) -> Result<Newest> {
    let find = |query: NewestQuery| store.scan(|db| gate::newest::find(db, query));
    let found = find(query.clone()).await?;
    let subject = |number: &String| Subject {
        application: query.application.clone(),
        version: Some(number.clone()),
        ..Subject::default()
    };
    let versions = found.passed_over.iter().map(subject).collect();
    let ask = Ask { versions, environment: Some(query.environment.clone()), ..Ask::default() };
    if !ask.versions.is_empty() && prepare(store, &ask).await? {
        find(query).await
    } else {
        Ok(found)
    }
}

/// Compares what these versions would meet in any order, ahead of a plan or a decision. Says
/// whether there was anything to compare.
pub async fn prepare(store: &Store, ask: &Ask) -> Result<bool> {
    let mut question = Question::try_from(ask.clone())?;
    question.selectors.iter_mut().for_each(|selector| selector.replacing = Replacing::Nothing);
    let lacking = store.scan(move |db| lacking(db, &question)).await?;
    if lacking.is_empty() { Ok(false) } else { compare(store, lacking).await.map(|()| true) }
}

async fn compare(store: &Store, lacking: Vec<(Id, Id)>) -> Result<()> {
    let versions = lacking.iter().map(|(version, _)| *version).unique().collect_vec();
    store
        .write(move |db| lacking.iter().try_for_each(|it| db.add_due_comparison(it.0, it.1)))
        .await?;
    for version in versions {
        backlog::clear(store, version).await?;
    }
    Ok(())
}

/// The provider versions with a document, each with a content that it has not been compared with.
fn lacking(db: &mut Db, question: &Question) -> Result<Vec<(Id, Id)>> {
    if !db.features()?.openapi {
        return Ok(Vec::new());
    }
    let unverified = gate::unverified(db, question)?.into_iter().into_group_map();
    let mut lacking = Vec::new();
    for of in db.provider_contracts(&unverified.keys().copied().collect_vec())? {
        let contents = results::missing(db, &of, &unverified[&of.version_id])?;
        lacking.extend(contents.iter().map(|content| (of.version_id, content.id)));
    }
    Ok(lacking)
}

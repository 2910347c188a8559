//! Two histories of one application cannot be merged: neither says which came first. So an import
//! notes how it left each, and the next one refuses if that has changed.

use contract_model::Digest;
use contract_store::{Application, Db, Window};
use itertools::Itertools;

use crate::import::pact_broker::{Error, Result, history::History, notes::Subject};

pub fn set(db: &mut Db, application: &Application) -> Result<()> {
    let state = state(db, application)?;
    Ok(Subject::application(&application.name).write(db, &state)?)
}

pub fn check(db: &mut Db, history: &History) -> Result<()> {
    let mut changed = Vec::new();
    for name in history.applications.iter().map(|it| &it.name) {
        if let Some(ours) = db.application(name)?
            && let Some(state) = state(db, &ours)?
            && Subject::application(name).read(db)? != Some(state)
        {
            changed.push(name);
        }
    }
    if changed.is_empty() {
        return Ok(());
    }
    Err(Error::Stopped(format!(
        "this database has a history of its own for {}, which an import would undo. Nothing has \
         changed. Import into a new database, or add --overwrite to discard that history.",
        changed.iter().join(", ")
    )))
}

/// Under its old name, an application would take its partners' contracts back from the new one.
pub fn check_names(db: &mut Db, history: &History) -> Result<()> {
    for name in history.applications.iter().map(|it| &it.name) {
        if let (None, Some(new)) = (db.application(name)?, db.successor(name)?) {
            return Err(Error::Stopped(format!(
                "{name} is called {new} here, which an import cannot follow. Nothing has changed. \
                 Import into a new database, and rename or merge after the last run."
            )));
        }
    }
    Ok(())
}

/// A digest of the application's history, if it has any.
fn state(db: &mut Db, application: &Application) -> Result<Option<Digest>> {
    let versions = db.versions(application.id, Window::ALL)?.iter().map(|it| it.id).collect_vec();
    let memberships = db.memberships(&versions)?.into_iter().map(|it| (it.version_id, it.of.id));
    let publications = db.publications_of(&versions)?;
    let contents = publications.iter().map(|it| it.content.id).unique().collect_vec();
    let results = db.results_of_each(&contents)?.into_iter().map(|it| it.id);
    let placements = db.placements_of(&versions)?.into_iter();
    let state = (
        &versions,
        memberships.sorted().collect_vec(),
        publications.iter().map(|it| (it.version_id, it.content.id)).sorted().collect_vec(),
        results.sorted().collect_vec(),
        placements.map(|it| (it.id, it.ended_at.is_some())).sorted().collect_vec(),
    );
    Ok((!versions.is_empty()).then(|| Digest::of_json(&state)))
}

use contract_store::{Application, Db, RefKind, Version, Window};
use itertools::Itertools;

use super::{
    Placed,
    questions::{self, Prospect},
    standings::{self, Standing},
    versions,
};
use crate::{
    app::{applications, refs},
    error::Result,
};

/// The branches that are listed are those of the newest versions.
const ACTIVE: Window = Window::first(50);

pub struct Portrait {
    pub application: Application,
    /// Of its head, for each environment.
    pub prospects: Vec<Prospect>,
    pub providers: Vec<Standing>,
    pub consumers: Vec<Standing>,
    /// The main branch and the active ones, each with its head.
    pub branches: Vec<(String, Version)>,
    pub versions: Vec<Placed>,
}

pub fn portray(db: &mut Db, name: &str, branch: Option<&str>, window: Window) -> Result<Portrait> {
    let application = applications::find(db, name)?;
    let id = application.id;
    let mut prospects = Vec::new();
    if let Some(head) = versions::heads(db, &[id])?.get(&id) {
        for environment in db.environments()?.iter().map(Some).chain([None]) {
            prospects.push(questions::prospect(db, name, head, environment)?);
        }
    }
    let pairs = db.integrations_of(id)?;
    let (providers, consumers) =
        standings::of(db, &pairs)?.into_iter().partition(|it| it.pair.consumer_id == id);
    let listed = match branch {
        Some(branch) => {
            let branch = refs::find(db, name, RefKind::Branch, branch)?;
            db.versions_in(branch.id, window)?
        }
        None => db.versions(id, window)?,
    };
    Ok(Portrait {
        branches: branches(db, &application)?,
        versions: versions::place(db, listed)?,
        application,
        prospects,
        providers,
        consumers,
    })
}

fn branches(db: &mut Db, application: &Application) -> Result<Vec<(String, Version)>> {
    let main = db.main_heads(&[application.id], RefKind::Branch)?.pop();
    let main = application.details.main_branch.clone().zip(main);
    let recent = db.versions(application.id, ACTIVE)?;
    let active = versions::place(db, recent)?.into_iter().flat_map(
        |Placed { version, branches, .. }| {
            branches.into_iter().map(move |name| (name, version.clone()))
        },
    );
    Ok(main.into_iter().chain(active).unique_by(|(name, _)| name.clone()).collect())
}

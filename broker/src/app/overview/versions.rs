use std::collections::HashMap;

use contract_store::{Db, Id, RefKind, Version, Window};
use itertools::Itertools;

use crate::error::Result;

/// A version, and where it is.
#[derive(Clone)]
pub struct Placed {
    pub version: Version,
    pub branches: Vec<String>,
    pub tags: Vec<String>,
    pub environments: Vec<String>,
}

pub(super) fn place(db: &mut Db, versions: Vec<Version>) -> Result<Vec<Placed>> {
    let ids = versions.iter().map(|version| version.id).collect_vec();
    let memberships = db.memberships(&ids)?.into_iter();
    let mut refs = memberships.map(|it| ((it.version_id, it.of.kind), it.of.name)).into_group_map();
    let (environments, live) = (db.environments()?, db.live_environments(&ids)?);
    let placed = versions.into_iter().map(|version| Placed {
        branches: refs.remove(&(version.id, RefKind::Branch)).unwrap_or_default(),
        tags: refs.remove(&(version.id, RefKind::Tag)).unwrap_or_default(),
        environments: (environments.iter().filter(|it| live.contains(&(version.id, it.id))))
            .map(|it| it.details.name.clone())
            .collect(),
        version,
    });
    Ok(placed.collect())
}

/// The version that stands for each application: the head of its main branch, or else its latest.
pub(super) fn heads(db: &mut Db, applications: &[Id]) -> Result<HashMap<Id, Version>> {
    let by_application = |version: Version| (version.application_id, version);
    let main = db.main_heads(applications, RefKind::Branch)?;
    let mut heads: HashMap<_, _> = main.into_iter().map(by_application).collect();
    for id in applications {
        if !heads.contains_key(id) {
            heads.extend(db.versions(*id, Window::first(1))?.into_iter().map(by_application));
        }
    }
    Ok(heads)
}

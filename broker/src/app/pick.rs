//! Ways to name versions without knowing their numbers, shared by the gate and by selection.

use std::fmt;

use contract_store::{Db, Id, PlacementKind, RefKind, Version, Window};
use itertools::Itertools;

use super::environments;
use crate::error::Result;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pick {
    Number(String),
    Latest,
    /// The newest version on a branch, or with a tag.
    Head(RefKind, String),
    /// The newest version on the main branch, or with the tag of that name.
    MainHead(RefKind),
    EveryHead(RefKind),
    /// All versions on a branch, or with a tag.
    Members(RefKind, String),
    /// In one environment or in any; deployed, released or either.
    Live {
        environment: Option<String>,
        kind: Option<PlacementKind>,
    },
}

impl Pick {
    pub fn live_in(environment: String) -> Self {
        Self::Live { environment: Some(environment), kind: None }
    }

    /// The versions that this names, for all of these applications.
    pub fn versions(&self, db: &mut Db, applications: &[Id]) -> Result<Vec<Version>> {
        let each = applications.iter();
        Ok(match self {
            Self::Number(number) => {
                each.map(|id| db.version(*id, number)).flatten_ok().try_collect()?
            }
            Self::Latest => {
                each.map(|id| db.versions(*id, Window::first(1))).flatten_ok().try_collect()?
            }
            Self::Head(kind, name) => db.heads(applications, *kind, name)?,
            Self::MainHead(kind) => db.main_heads(applications, *kind)?,
            Self::EveryHead(kind) => db.all_heads(applications, *kind)?,
            Self::Members(kind, name) => {
                let refs: Vec<_> =
                    each.map(|id| db.find_ref(*id, *kind, name)).flatten_ok().try_collect()?;
                refs.iter()
                    .map(|of| db.versions_in(of.id, Window::ALL))
                    .flatten_ok()
                    .try_collect()?
            }
            Self::Live { environment, kind } => {
                let environment = environment
                    .as_ref()
                    .map(|name| environments::named_in(db, "environment", name));
                let environment = environment.transpose()?;
                (db.live_placements(applications)?.into_iter())
                    .filter(|live| {
                        environment.as_ref().is_none_or(|it| it.id == live.environment_id)
                    })
                    .filter(|live| kind.is_none_or(|kind| kind == live.kind))
                    .map(|live| live.version)
                    .unique_by(|version| version.id)
                    .collect()
            }
        })
    }
}

/// Reads on from "a version of the application".
impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "numbered `{number}`"),
            Self::Latest => write!(f, "that is its latest"),
            Self::Head(kind, name) => write!(f, "at the head of the {} `{name}`", kind.word()),
            Self::MainHead(kind) => write!(f, "at the head of its main {}", kind.word()),
            Self::EveryHead(kind) => write!(f, "at the head of a {}", kind.word()),
            Self::Members(RefKind::Branch, name) => write!(f, "on the branch `{name}`"),
            Self::Members(RefKind::Tag, name) => write!(f, "tagged `{name}`"),
            Self::Live { environment, kind } => {
                let state = match kind {
                    Some(PlacementKind::Deployment) => "deployed",
                    Some(PlacementKind::Release) => "released",
                    None => "live",
                };
                write!(f, "{state} in {}", environment.as_deref().unwrap_or("an environment"))
            }
        }
    }
}

//! Marks that an answer may have changed. A write only raises one; a job narrows it down to versions.

use contract_store::{Db, Id, RefKind, Time, Window};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use super::{Watchers, followed};
use crate::{app::events::Event, error::Result};

/// Rung when this process has raised a doubt.
pub static BELL: Notify = Notify::const_new();

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Doubt {
    Version(Id),
    /// The consumer versions that have it.
    Content(Id),
    Application(Id),
    /// The consumers and providers of an application.
    Partners(Id),
    Everything,
}

pub fn on(db: &mut Db, event: &Event) -> Result<()> {
    use Doubt::*;
    // Others are only ever judged against the head of a main branch, and against what is live.
    let is_met = |db: &mut Db, application: Id, version: Id| -> Result<bool> {
        Ok(db.main_heads(&[application], RefKind::Branch)?.iter().any(|head| head.id == version)
            || !db.live_environments(&[version])?.is_empty())
    };
    let doubts = match *event {
        Event::VersionCreated(version) => [Some(Version(version.id)), None],
        Event::Joined(member) => {
            let (application, version) = (member.of.application_id, member.version_id);
            [
                Some(Version(version)),
                is_met(db, application, version)?.then_some(Partners(application)),
            ]
        }
        Event::Published(published) => {
            let (pair, version) = (&published.pair, published.publication.version_id);
            let provider = Application(pair.provider_id);
            [Some(Version(version)), is_met(db, pair.consumer_id, version)?.then_some(provider)]
        }
        Event::Verified { pair, content, result } => {
            let counts = is_met(db, pair.provider_id, result.version_id)?;
            [Some(Version(result.version_id)), counts.then_some(Content(content.id))]
        }
        Event::Changed(id) => [Some(Application(id)), Some(Partners(id))],
        Event::Upheaval => [Some(Everything), None],
    };
    doubts.into_iter().flatten().try_for_each(|doubt| doubt.raise(db))
}

impl Doubt {
    pub fn raise(self, db: &mut Db) -> Result<()> {
        self.raise_at(db, Time::BEGINNING)
    }

    pub(super) fn raise_at(self, db: &mut Db, time: Time) -> Result<()> {
        BELL.notify_one();
        Ok(db.raise_doubt(&serde_json::to_string(&self).expect("a doubt has a JSON form"), time)?)
    }

    /// The narrower doubts that this one stands for.
    pub(super) fn narrow(self, db: &mut Db) -> Result<Vec<Self>> {
        Ok(match self {
            Self::Version(_) => Vec::new(),
            Self::Content(content) => {
                let newest = db.publications_with(content, Window::first(1))?;
                let newest = newest.iter().map(|it| it.version_id).collect_vec();
                let Some(version) = db.versions_by_id(&newest)?.pop() else {
                    return Ok(Vec::new());
                };
                let versions = watched(db, version.application_id)?;
                let contracts = db.publications_of(&versions)?.into_iter();
                let holders = contracts.filter(|contract| contract.content.id == content);
                holders.map(|contract| Self::Version(contract.version_id)).collect()
            }
            Self::Application(id) => watched(db, id)?.into_iter().map(Self::Version).collect(),
            Self::Partners(id) => {
                let pairs = db.integrations_of(id)?;
                let parties = pairs.iter().flat_map(|pair| [pair.consumer_id, pair.provider_id]);
                parties.filter(|party| *party != id).unique().map(Self::Application).collect()
            }
            Self::Everything => {
                db.applications()?.iter().map(|it| Self::Application(it.id)).collect()
            }
        })
    }
}

fn watched(db: &mut Db, application: Id) -> Result<Vec<Id>> {
    match Watchers::of(db, application)? {
        Some(_) => followed::all(db, application),
        None => Ok(Vec::new()),
    }
}

//! Notices when the gate's answer changes. The gate is asked in a read, and what it said is written
//! only if the doubt has not been raised again meanwhile, so an old answer never follows a newer one.

pub mod doubts;
pub mod followed;
mod judgement;

use contract_store::{Db, Id, Version, deliveries::Repository};
use itertools::Itertools;
pub use judgement::Finding;

use self::{doubts::Doubt, judgement::Judgement};
use super::{statuses, webhooks::Listeners};
use crate::error::Result;

/// Bounds the rows that one write touches.
const LARGEST_REVIEW: usize = 40;

/// Those who want to know an application's verdicts.
struct Watchers {
    application: String,
    repository: Option<Repository>,
    webhooks: Listeners,
}

impl Watchers {
    fn of(db: &mut Db, id: Id) -> Result<Option<Self>> {
        let Some(application) = db.name_of_application(id)? else { return Ok(None) };
        let repository = db.repository(id)?;
        let webhooks = Listeners::of_verdicts(db, id, &application)?;
        let is_any = repository.is_some() || !webhooks.0.is_empty();
        Ok(is_any.then_some(Self { application, repository, webhooks }))
    }

    fn of_version(db: &mut Db, id: Id) -> Result<Option<(Version, Self)>> {
        let Some(version) = db.versions_by_id(&[id])?.pop() else { return Ok(None) };
        Ok(Self::of(db, version.application_id)?.map(|watchers| (version, watchers)))
    }

    /// The environments that they ask about.
    fn questions(&self) -> Vec<Option<String>> {
        let of_webhooks = self.webhooks.0.iter().map(|it| it.settings.environment.clone());
        self.repository.iter().flat_map(statuses::questions).chain(of_webhooks).unique().collect()
    }
}

/// What became of the oldest doubts.
#[derive(Default)]
pub struct Review {
    narrowed: Vec<(Id, Vec<Doubt>)>,
    judged: Vec<(Id, Option<Judgement>)>,
}

impl Review {
    /// `None` if nothing is in doubt.
    pub fn make(db: &mut Db) -> Result<Option<Self>> {
        let (mut review, mut size) = (Self::default(), 0);
        for (id, about) in db.due_doubts(LARGEST_REVIEW as i64)? {
            match serde_json::from_str(&about).unwrap_or(Doubt::Everything) {
                Doubt::Version(version) => review.judged.push((id, Judgement::of(db, version)?)),
                wider => {
                    let narrower = wider.narrow(db)?;
                    size += narrower.len();
                    review.narrowed.push((id, narrower));
                }
            }
            size += 1;
            if size >= LARGEST_REVIEW {
                break;
            }
        }
        Ok((size > 0).then_some(review))
    }

    pub fn record(self, db: &mut Db) -> Result<()> {
        for (id, judgement) in self.judged {
            if db.settle_doubt(id)? {
                judgement.into_iter().try_for_each(|judgement| judgement.announce(db))?;
            }
        }
        for (id, narrower) in self.narrowed {
            db.settle_doubt(id)?;
            narrower.into_iter().try_for_each(|doubt| doubt.raise(db))?;
        }
        Ok(())
    }
}

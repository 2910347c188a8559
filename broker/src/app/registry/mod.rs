//! Schemas and profiles in the broker, and their ties to the gate.

pub mod clients;
pub mod entries;
mod evidence;
mod proposal;
mod remarks;
mod required;
mod review;
mod revisions;
pub mod snapshot;
pub mod traffic;
pub mod usage;

use chrono::NaiveDate;
use contract_model::{ContractKind, api::publish::Change};
use contract_store::{Content, Db};
pub use proposal::Proposal;
pub use remarks::{remarks, warnings};
pub use required::{required_of, to_verify};
pub use review::{Overrides, enable_anyway, notices, review};
pub use revisions::{Comparison, Side};
pub use usage::retirement;

use super::{
    events::Event,
    publishing::{Published, fixtures},
};
use crate::error::Result;

pub fn on(db: &mut Db, event: &Event) -> Result<()> {
    match event {
        // A publication is reviewed once all of its contracts are in.
        Event::Published(published) if is_fixtures(&published.publication.content) => {
            index(db, published)
        }
        Event::Verified { pair, content, .. } if is_fixtures(content) => {
            review(db, |provider| provider == pair.provider, &Overrides::new()).map(drop)
        }
        Event::Changed(application) if db.registry_head()?.is_some() => {
            let requirements = db.requirements_of_consumer(*application)?;
            required::protect(db, requirements)?;
            let Some(pair) = db.integrations_of_provider(*application)?.pop() else {
                return Ok(());
            };
            review(db, |provider| provider == pair.provider, &Overrides::new()).map(drop)
        }
        Event::Upheaval => {
            let requirements = db.requirements()?;
            required::protect(db, requirements)?;
            review(db, |_| true, &Overrides::new()).map(drop)
        }
        _ => Ok(()),
    }
}

fn index(db: &mut Db, Published { pair, publication, change }: &Published) -> Result<()> {
    let content = publication.content;
    if matches!(change, Change::NewContent | Change::Merged) {
        let pins = fixtures(&db.document(content.id)?)?.pins();
        pins.iter().try_for_each(|pin| db.add_pin(content, pin))?;
    }
    if *change == Change::Merged { required::follow_merge(db, pair, content) } else { Ok(()) }
}

pub fn is_fixtures(content: &Content) -> bool {
    content.kind == ContractKind::Fixtures
}

fn today(db: &Db) -> NaiveDate {
    db.now.utc().date_naive()
}

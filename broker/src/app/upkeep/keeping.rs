//! Which versions clean-up must leave. The gate only ever meets a version with what is live, at a
//! head, the latest, or required by a profile, so its answers do not depend on the rest.

use std::{collections::HashSet, time::Duration};

use contract_model::{ContractKind, api::upkeep::Rules};
use contract_store::{Among, Db, Id, RefKind, Time, Version, Window};

use crate::{
    app::{deliveries::queue::before, registry},
    error::Result,
};

const DAY: Duration = Duration::from_secs(24 * 3600);

/// The rules for one application, as of one transaction.
pub struct Keeping {
    since: Time,
    newest: HashSet<Id>,
}

impl Keeping {
    pub fn of(db: &mut Db, application: Id, rules: Rules) -> Result<Self> {
        let latest = Window::first(rules.keep_latest.get().into());
        let mut versions = db.versions(application, latest)?;
        if let Some(name) = db.application_by_id(application)?.details.main_branch
            && let Some(main) = db.find_ref(application, RefKind::Branch, &name)?
        {
            versions.append(&mut db.versions_in(main.id, latest)?);
        }
        let mut newest: HashSet<Id> = versions.iter().map(|version| version.id).collect();
        for pair in db.integrations_of_consumer(application)? {
            for kind in ContractKind::ALL {
                let last = db.publications(pair.id, kind, Among::All, Window::first(1))?;
                newest.extend(last.iter().map(|it| it.version_id));
            }
            let provider = db.application_by_id(pair.provider_id)?;
            let for_profiles = registry::to_verify(db, &provider)?;
            newest.extend(for_profiles.iter().map(|it| it.publication.version_id));
        }
        Ok(Self { since: Self::since(db, rules), newest })
    }

    /// All that was created, or live, from then on stays.
    pub fn since(db: &Db, rules: Rules) -> Time {
        before(db.now, DAY * rules.keep_days.into())
    }

    pub fn keeps(&self, db: &mut Db, version: &Version) -> Result<bool> {
        let ids = [version.id];
        Ok(version.created_at >= self.since
            || self.newest.contains(&version.id)
            || db.memberships(&ids)?.iter().any(|member| member.is_head())
            || (db.placements_of(&ids)?.iter())
                .any(|placed| placed.ended_at.is_none_or(|end| end >= self.since))
            || db.has_standing_result(version.id)?)
    }
}

//! The list of applications.

use contract_model::gate::Assessment;
use contract_store::{Db, Version, Window};
use itertools::Itertools;

use super::{standings, versions};
use crate::error::Result;

pub struct Summary {
    pub name: String,
    pub head: Option<Version>,
    pub consumers: usize,
    pub providers: usize,
    /// Of the worst of its standings.
    pub worst: Option<Assessment>,
}

pub fn list(db: &mut Db, search: &str, window: Window) -> Result<Vec<Summary>> {
    let (ids, names): (Vec<_>, Vec<_>) = db.application_names(search, window)?.into_iter().unzip();
    let pairs: Vec<_> = ids.iter().map(|id| db.integrations_of(*id)).flatten_ok().try_collect()?;
    let pairs = pairs.into_iter().unique_by(|pair| pair.id).collect_vec();
    let (standings, mut heads) = (standings::of(db, &pairs)?, versions::heads(db, &ids)?);
    let summaries = ids.into_iter().zip(names).map(|(id, name)| Summary {
        name,
        head: heads.remove(&id),
        consumers: pairs.iter().filter(|pair| pair.provider_id == id).count(),
        providers: pairs.iter().filter(|pair| pair.consumer_id == id).count(),
        worst: (standings.iter())
            .find(|it| [it.pair.consumer_id, it.pair.provider_id].contains(&id))
            .map(|it| it.assessment),
    });
    Ok(summaries.collect())
}

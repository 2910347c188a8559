use contract_store::{Content, Db, Environment, Id, Publication, Version};

use super::{Notice, events::Event};
use crate::error::Result;

pub fn on(_db: &mut Db, _event: &Event) -> Result<()> {
    Ok(())
}

/// The fixtures that live profiles require of a provider, whoever is deployed.
pub fn required_of(_db: &mut Db, _provider: Id) -> Result<Vec<Publication>> {
    Ok(Vec::new())
}

/// What the registry has to say about a version's contracts. An error makes the verdict no.
pub fn remarks(
    _db: &mut Db,
    _subject: &Version,
    _environment: Option<&Environment>,
    _contents: &[Content],
) -> Result<Vec<Notice>> {
    Ok(Vec::new())
}

/// The consumer versions that clean-up must keep.
pub fn kept_versions(_db: &mut Db) -> Result<Vec<Id>> {
    Ok(Vec::new())
}

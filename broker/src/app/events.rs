//! What follows from a change. It follows in the same transaction, so that neither can be stored
//! without the other.

use contract_store::{Content, Db, Id, Integration, Membership, Verification, Version};

use super::{deliveries, openapi, publishing::Published, registry};
use crate::error::Result;

pub enum Event<'a> {
    VersionCreated(&'a Version),
    /// A version joined a branch, or was tagged.
    Joined(&'a Membership),
    Published(&'a Published),
    Verified {
        pair: &'a Integration,
        content: Content,
        result: &'a Verification,
    },
    /// Something else that the gate reads about this application: what is live, or a deletion.
    Changed(Id),
    /// Any answer of the gate may have changed.
    Upheaval,
}

impl Event<'_> {
    pub fn happened(self, db: &mut Db) -> Result<()> {
        openapi::on(db, &self)?;
        registry::on(db, &self)?;
        deliveries::on(db, &self)
    }
}

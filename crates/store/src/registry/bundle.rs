use contract_model::{Digest, registry::Registry};
use diesel::prelude::*;

use super::{schema::registry, to_json};
use crate::{Db, Id, Result, connection::run};

const ONLY_ROW: Id = 1;

/// What is cheap to read about the registry.
#[derive(Clone, Queryable)]
pub struct Head {
    #[diesel(deserialize_as = String)]
    pub digest: Digest,
    pub secret: String,
}

impl Db {
    /// Nothing until a registry is in use.
    pub fn registry_head(&mut self) -> Result<Option<Head>> {
        let query = registry::table.find(ONLY_ROW).select((registry::digest, registry::secret));
        run!(self, query, optional)
    }

    /// The registry, as JSON.
    pub fn bundle(&mut self) -> Result<String> {
        run!(self, registry::table.find(ONLY_ROW).select(registry::bundle), get_result)
    }

    /// The first secret is the one that lasts.
    pub fn save_registry(&mut self, all: &Registry, secret: &str) -> Result<()> {
        let bundle = to_json(all);
        let digest = Digest::of(&bundle).to_string();
        let change = (registry::digest.eq(&digest), registry::bundle.eq(&bundle));
        let upsert = diesel::insert_into(registry::table)
            .values((registry::id.eq(ONLY_ROW), registry::secret.eq(secret), change))
            .on_conflict(registry::id)
            .do_update()
            .set(change);
        run!(self, upsert, execute).map(drop)
    }
}

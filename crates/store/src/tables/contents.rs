use contract_model::{ContractKind, Digest};
use diesel::prelude::*;

use crate::{
    Db, Id, Result, Time,
    connection::run,
    schema::{content_documents, contents},
};

/// What a contract says. Results belong to it, so every version that publishes it shares them.
#[derive(Clone, Copy, Debug, Queryable)]
pub struct Content {
    pub id: Id,
    pub integration_id: Id,
    #[diesel(deserialize_as = String)]
    pub digest: Digest,
    #[diesel(deserialize_as = String)]
    pub kind: ContractKind,
    /// When the provider's main branch first passed it; the end of time until then.
    pub settled_at: Time,
}

pub(crate) type Columns = (
    contents::id,
    contents::integration_id,
    contents::digest,
    contents::kind,
    contents::settled_at,
);
pub(crate) const COLUMNS: Columns = (
    contents::id,
    contents::integration_id,
    contents::digest,
    contents::kind,
    contents::settled_at,
);

impl Db {
    pub fn content(&mut self, integration: Id, digest: Digest) -> Result<Option<Content>> {
        let key =
            contents::integration_id.eq(integration).and(contents::digest.eq(digest.to_string()));
        run!(self, contents::table.filter(key).select(COLUMNS), optional)
    }

    pub fn document(&mut self, content: Id) -> Result<String> {
        let query = content_documents::table.find(content).select(content_documents::document);
        run!(self, query, get_result)
    }

    pub fn create_content(
        &mut self,
        integration_id: Id,
        kind: ContractKind,
        digest: Digest,
        document: &str,
    ) -> Result<Content> {
        let insert = diesel::insert_into(contents::table).values((
            contents::integration_id.eq(integration_id),
            contents::digest.eq(digest.to_string()),
            contents::kind.eq(kind.word()),
            contents::settled_at.eq(Time::END),
        ));
        let id = run!(self, insert.returning(contents::id), get_result)?;
        let insert = diesel::insert_into(content_documents::table).values((
            content_documents::content_id.eq(id),
            content_documents::document.eq(document),
        ));
        run!(self, insert, execute)?;
        Ok(Content { id, integration_id, digest, kind, settled_at: Time::END })
    }
}

use diesel::prelude::*;

use crate::{Db, Id, Result, Time, Version, connection::run, schema::versions};

/// What versions share, and so is left behind when the last of them goes.
#[derive(Clone, Copy, Debug)]
pub enum Unused {
    Contents,
    Documents,
}

impl Unused {
    fn table(self) -> &'static str {
        match self {
            Self::Contents => "contents",
            Self::Documents => "openapi_documents",
        }
    }

    /// Content with a failure stays: were it published again, a static pass would take its place.
    fn condition(self) -> &'static str {
        match self {
            Self::Contents => {
                "NOT EXISTS (SELECT 1 FROM publications WHERE content_id = contents.id)
                AND id NOT IN (SELECT content_id FROM requirements)
                AND NOT EXISTS (SELECT 1 FROM results WHERE content_id = contents.id
                    AND NOT is_static AND (outcome <> 'passed' OR withdrawn))"
            }
            Self::Documents => {
                "NOT EXISTS (SELECT 1 FROM provider_contracts
                    WHERE document_id = openapi_documents.id)"
            }
        }
    }
}

impl Db {
    /// The application's versions from an id on that were created before a time, oldest first.
    pub fn old_versions(
        &mut self,
        application: Id,
        first: Id,
        before: Time,
        limit: i64,
    ) -> Result<Vec<Version>> {
        let query = versions::table
            .filter(versions::application_id.eq(application))
            .filter(versions::id.ge(first))
            .filter(versions::created_at.lt(before));
        run!(self, query.order(versions::id).limit(limit), load)
    }

    /// Whether the version gave the latest result, or the first pass on the main branch, of content
    /// that is live or at a head. Badges and pending contracts depend on those.
    pub fn has_standing_result(&mut self, version: Id) -> Result<bool> {
        let found = self.ids(&format!(
            "SELECT r.id FROM results r JOIN contents c ON c.id = r.content_id
            WHERE r.version_id = {version}
            AND (r.created_at = c.settled_at
                OR r.id = (SELECT max(id) FROM results WHERE content_id = c.id))
            AND EXISTS (SELECT 1 FROM publications p WHERE p.content_id = c.id
                AND (EXISTS (SELECT 1 FROM refs WHERE head_id = p.version_id)
                    OR EXISTS (SELECT 1 FROM placements
                        WHERE version_id = p.version_id AND ended_at IS NULL)))
            LIMIT 1"
        ))?;
        Ok(!found.is_empty())
    }

    /// As [`Self::delete_version`], for one that is no head. First passes are not worked out anew:
    /// they did happen, and that takes as long as the provider's history.
    pub fn forget_version(&mut self, version: Id) -> Result<()> {
        run!(self, diesel::delete(versions::table.find(version)), execute).map(drop)
    }

    /// The first ids after this one.
    pub fn unused(&mut self, what: Unused, after: Id, limit: i64) -> Result<Vec<Id>> {
        let (table, condition) = (what.table(), what.condition());
        self.ids(&format!(
            "SELECT id FROM {table} WHERE id > {after} AND {condition} ORDER BY id LIMIT {limit}"
        ))
    }

    /// Says whether it was still unused.
    pub fn forget_unused(&mut self, what: Unused, id: Id) -> Result<bool> {
        let (table, condition) = (what.table(), what.condition());
        let sql = format!("DELETE FROM {table} WHERE id = {id} AND {condition}");
        Ok(run!(self, diesel::sql_query(&sql), execute)? > 0)
    }
}

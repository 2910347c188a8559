use contract_model::{access::Caller, api::access::AuditEntry};
use diesel::prelude::*;

use crate::{Db, Id, Result, Time, connection::run};

diesel::table! {
    audit_entries {
        id -> BigInt,
        caller -> Text,
        action -> Text,
        details -> Text,
        created_at -> BigInt,
    }
}

/// On whose behalf work is done, and why. A write with one is entered in the audit log, in its
/// own transaction.
#[derive(Clone, Debug)]
pub struct Errand {
    pub caller: Caller,
    /// Empty for a question.
    pub action: String,
}

impl Db {
    /// Nobody, for the broker's own work.
    pub fn caller(&self) -> Option<&Caller> {
        self.errand.as_ref().map(|errand| &errand.caller)
    }

    /// Adds to what the audit log will say of this write.
    pub fn note(&mut self, detail: String) {
        if self.errand.is_some() {
            self.notes.push(detail);
        }
    }

    pub(crate) fn audit(&mut self) -> Result<()> {
        let Some(errand) = self.errand.clone().filter(|it| !it.action.is_empty()) else {
            return Ok(());
        };
        let insert = diesel::insert_into(audit_entries::table).values((
            audit_entries::caller.eq(&errand.caller.name),
            audit_entries::action.eq(&errand.action),
            audit_entries::details.eq(self.notes.join("; ")),
            audit_entries::created_at.eq(self.now),
        ));
        run!(self, insert, execute).map(drop)
    }

    /// The newest entries before an id, of one caller or of all.
    pub fn audit_entries(
        &mut self,
        caller: Option<&str>,
        before: Id,
        limit: i64,
    ) -> Result<Vec<AuditEntry>> {
        let all = audit_entries::table
            .filter(audit_entries::id.lt(before))
            .order(audit_entries::id.desc())
            .limit(limit);
        let rows: Vec<(Id, String, String, String, Time)> = match caller {
            Some(name) => run!(self, all.filter(audit_entries::caller.eq(name)), load)?,
            None => run!(self, all, load)?,
        };
        let entry = |(id, caller, action, details, at): (_, _, _, _, Time)| AuditEntry {
            id,
            at: at.utc(),
            caller,
            action,
            details,
        };
        Ok(rows.into_iter().map(entry).collect())
    }
}

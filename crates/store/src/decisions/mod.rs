//! Decision records. They are only ever added.

use contract_model::Digest;
use diesel::prelude::*;

use crate::{Db, Id, Result, Window, connection::run};

diesel::table! {
    decisions {
        id -> BigInt,
        digest -> Text,
        summary -> Text,
        document -> Text,
    }
}

diesel::table! {
    decision_subjects (application, decision_id) {
        application -> Text,
        decision_id -> BigInt,
    }
}

diesel::joinable!(decision_subjects -> decisions (decision_id));
diesel::allow_tables_to_appear_in_same_query!(decisions, decision_subjects);

impl Db {
    pub fn decision(&mut self, digest: Digest) -> Result<Option<String>> {
        let row = decisions::table.filter(decisions::digest.eq(digest.to_string()));
        run!(self, row.select(decisions::document), optional)
    }

    /// The summaries of all decisions, or of those about one application, newest first.
    pub fn decisions(&mut self, application: Option<&str>, window: Window) -> Result<Vec<String>> {
        let all =
            decisions::table.select(decisions::summary).offset(window.offset).limit(window.limit);
        let Some(name) = application else {
            return run!(self, all.order(decisions::id.desc()), load);
        };
        let query = all
            .inner_join(decision_subjects::table)
            .filter(decision_subjects::application.eq(name));
        run!(self, query.order(decision_subjects::decision_id.desc()), load)
    }

    pub fn create_decision(
        &mut self,
        digest: Digest,
        applications: &[&str],
        summary: &str,
        document: &str,
    ) -> Result<()> {
        let row = (
            decisions::digest.eq(digest.to_string()),
            decisions::summary.eq(summary),
            decisions::document.eq(document),
        );
        let id: Id = run!(
            self,
            diesel::insert_into(decisions::table).values(row).returning(decisions::id),
            get_result
        )?;
        for name in applications {
            let row =
                (decision_subjects::application.eq(name), decision_subjects::decision_id.eq(id));
            run!(self, diesel::insert_into(decision_subjects::table).values(row), execute)?;
        }
        Ok(())
    }
}

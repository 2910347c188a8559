//! Whether content has ever passed, which decides if it is pending or work in progress.

use contract_model::gate::Outcome;
use diesel::{
    dsl::exists,
    prelude::*,
    sql_types::{BigInt, Nullable},
};

use crate::{
    Db, Id, RefKind, Result, Time,
    connection::{load_each, run},
    schema::{applications, contents, integrations, ref_members, refs, results},
};

/// A pass that is looked for.
#[derive(Clone, Copy, Debug)]
pub enum Pass {
    /// By any provider version.
    Any,
    /// By a member of this branch or tag, or, before a time, of any other of its kind.
    For { own: Option<Id>, kind: RefKind, others_before: Time },
}

define_sql_function!(fn coalesce(first: Nullable<BigInt>, second: BigInt) -> BigInt);

impl Db {
    /// Those of the contents that have such a pass.
    pub fn passed(
        &mut self,
        ids: &[Id],
        pass: Pass,
        count_work_in_progress: bool,
    ) -> Result<Vec<Id>> {
        let is_pass = results::content_id
            .eq(contents::id)
            .and(results::outcome.eq(Outcome::Passed.word()))
            .and(results::is_static.eq(false))
            .and(results::work_in_progress.le(count_work_in_progress));
        let candidates = contents::table.select(contents::id);
        let Pass::For { own, kind, others_before } = pass else {
            let query = candidates.filter(exists(results::table.filter(is_pass)));
            return load_each!(self, query, contents::id, ids);
        };
        let is_early = refs::kind.eq(kind).and(results::created_at.lt(others_before));
        let counts = ref_members::table
            .inner_join(refs::table)
            .filter(ref_members::version_id.eq(results::version_id))
            .filter(refs::id.nullable().eq(own).or(is_early));
        let query = candidates.filter(exists(results::table.filter(is_pass.and(exists(counts)))));
        load_each!(self, query, contents::id, ids)
    }

    /// Notes a first pass, if the version is on its application's main branch.
    pub(super) fn settle(&mut self, content: Id, version: Id) -> Result<()> {
        let on_main = ref_members::table
            .inner_join(refs::table.inner_join(applications::table))
            .filter(ref_members::version_id.eq(version).and(refs::kind.eq(RefKind::Branch)))
            .filter(refs::name.nullable().eq(applications::main_branch));
        let row = contents::table.find(content).filter(contents::settled_at.gt(self.now));
        let update = diesel::update(row.filter(exists(on_main)));
        run!(self, update.set(contents::settled_at.eq(self.now)), execute).map(drop)
    }

    /// Works out first passes anew, after a change that may have taken some away.
    pub(super) fn resettle(&mut self, provider: Id) -> Result<()> {
        let main = applications::table
            .inner_join(refs::table)
            .filter(applications::id.eq(provider).and(refs::kind.eq(RefKind::Branch)))
            .filter(refs::name.nullable().eq(applications::main_branch));
        let main: Option<Id> = run!(self, main.select(refs::id), optional)?;
        let on_main = ref_members::table
            .filter(ref_members::version_id.eq(results::version_id))
            .filter(ref_members::ref_id.nullable().eq(main));
        let first = results::table
            .filter(results::content_id.eq(contents::id).and(exists(on_main)))
            .filter(
                results::outcome
                    .eq(Outcome::Passed.word())
                    .and(results::work_in_progress.eq(false)),
            )
            .filter(results::is_static.eq(false))
            .order(results::id)
            .select(results::created_at)
            .single_value();
        let provided = integrations::table.filter(integrations::provider_id.eq(provider));
        let rows = contents::table
            .filter(contents::integration_id.eq_any(provided.select(integrations::id)));
        let update = diesel::update(rows).set(contents::settled_at.eq(coalesce(first, Time::END)));
        run!(self, update, execute).map(drop)
    }
}

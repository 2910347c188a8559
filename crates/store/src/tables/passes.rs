//! Whether content has ever passed, which decides if it is pending or work in progress.

use contract_model::gate::Outcome;
use diesel::{
    dsl::exists,
    prelude::*,
    sql_types::{BigInt, Nullable},
};

use crate::{
    Content, Db, Id, RefKind, Result, Time,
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

const MOST_PARAMETERS: usize = 1000;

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
    pub fn settle(&mut self, content: Content, version: Id) -> Result<()> {
        let on_main = ref_members::table
            .inner_join(refs::table.inner_join(applications::table))
            .filter(ref_members::version_id.eq(version).and(refs::kind.eq(RefKind::Branch)))
            .filter(refs::name.nullable().eq(applications::main_branch));
        if content.settled_at > self.now && run!(self, diesel::select(exists(on_main)), get_result)?
        {
            let update = diesel::update(contents::table.find(content.id));
            run!(self, update.set(contents::settled_at.eq(self.now)), execute)?;
        }
        Ok(())
    }

    pub(super) fn verified_by(&mut self, version: Id) -> Result<Vec<Id>> {
        let query = results::table.filter(results::version_id.eq(version));
        run!(self, query.select(results::content_id).distinct(), load)
    }

    /// Works out first passes anew, after a change that may have taken them away.
    pub(super) fn resettle(&mut self, provider: Id, contents: &[Id]) -> Result<()> {
        let on_main = ref_members::table
            .filter(ref_members::version_id.eq(results::version_id))
            .filter(ref_members::ref_id.nullable().eq(self.main_branch(provider)?));
        let first = results::table
            .filter(results::content_id.eq(contents::id).and(exists(on_main)))
            .filter(results::outcome.eq(Outcome::Passed.word()))
            .filter(results::work_in_progress.eq(false).and(results::is_static.eq(false)))
            .order(results::id)
            .select(results::created_at)
            .single_value();
        for some in contents.chunks(MOST_PARAMETERS) {
            let update = diesel::update(contents::table.filter(contents::id.eq_any(some)));
            run!(self, update.set(contents::settled_at.eq(coalesce(first, Time::END))), execute)?;
        }
        Ok(())
    }

    /// For when any may have changed. It takes as long as the provider's history.
    pub fn resettle_all(&mut self, provider: Id) -> Result<()> {
        let provided = integrations::table.filter(integrations::provider_id.eq(provider));
        let all = contents::table
            .filter(contents::integration_id.eq_any(provided.select(integrations::id)));
        let all: Vec<Id> = run!(self, all.select(contents::id), load)?;
        self.resettle(provider, &all)
    }
}

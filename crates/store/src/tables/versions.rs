use diesel::prelude::*;

use crate::{
    Db, Id, RefKind, Result, Time, Window,
    connection::{load_each, run},
    schema::{applications, ref_members, refs, versions},
};

/// Versions are ordered by id: by when the broker first heard of them.
#[derive(Clone, Debug, Queryable)]
pub struct Version {
    pub id: Id,
    pub application_id: Id,
    pub number: String,
    pub build_url: Option<String>,
    pub created_at: Time,
}

impl Db {
    pub fn version(&mut self, application: Id, number: &str) -> Result<Option<Version>> {
        let key = versions::application_id.eq(application).and(versions::number.eq(number));
        run!(self, versions::table.filter(key), optional)
    }

    pub fn versions_by_id(&mut self, ids: &[Id]) -> Result<Vec<Version>> {
        load_each!(self, versions::table, versions::id, ids)
    }

    /// Newest first.
    pub fn versions(&mut self, application: Id, window: Window) -> Result<Vec<Version>> {
        let query = versions::table.filter(versions::application_id.eq(application));
        run!(self, query.order(versions::id.desc()).offset(window.offset).limit(window.limit), load)
    }

    pub fn count_versions(&mut self, application: Id) -> Result<i64> {
        let query = versions::table.filter(versions::application_id.eq(application));
        run!(self, query.count(), get_result)
    }

    /// The members of a branch or tag, newest first.
    pub fn versions_in(&mut self, ref_id: Id, window: Window) -> Result<Vec<Version>> {
        self.versions_before(ref_id, Id::MAX, window)
    }

    /// As [`Self::versions_in`], for those older than a version.
    pub fn versions_before(
        &mut self,
        ref_id: Id,
        version: Id,
        window: Window,
    ) -> Result<Vec<Version>> {
        let query = ref_members::table
            .inner_join(versions::table)
            .filter(ref_members::ref_id.eq(ref_id).and(ref_members::version_id.lt(version)))
            .select(versions::all_columns)
            .order(ref_members::version_id.desc());
        run!(self, query.offset(window.offset).limit(window.limit), load)
    }

    pub fn count_versions_in(&mut self, ref_id: Id) -> Result<i64> {
        run!(self, ref_members::table.filter(ref_members::ref_id.eq(ref_id)).count(), get_result)
    }

    /// Each application's newest version on the branch, or with the tag, of this name.
    pub fn heads(
        &mut self,
        applications: &[Id],
        kind: RefKind,
        name: &str,
    ) -> Result<Vec<Version>> {
        let heads = refs::table.inner_join(versions::table).select(versions::all_columns);
        let query = heads.filter(refs::kind.eq(kind).and(refs::name.eq(name)));
        load_each!(self, query, refs::application_id, applications)
    }

    /// The newest version of each application's main branch, or of the tag of that name.
    pub fn main_heads(&mut self, applications: &[Id], kind: RefKind) -> Result<Vec<Version>> {
        let is_main = refs::kind.eq(kind).and(refs::name.nullable().eq(applications::main_branch));
        let query = applications::table
            .inner_join(refs::table.inner_join(versions::table))
            .filter(is_main)
            .select(versions::all_columns);
        load_each!(self, query, applications::id, applications)
    }

    /// The newest version of every branch, or of every tag.
    pub fn all_heads(&mut self, applications: &[Id], kind: RefKind) -> Result<Vec<Version>> {
        let heads = refs::table.inner_join(versions::table).select(versions::all_columns);
        load_each!(self, heads.filter(refs::kind.eq(kind)), refs::application_id, applications)
    }

    pub fn create_version(&mut self, application_id: Id, number: &str) -> Result<Version> {
        let insert = diesel::insert_into(versions::table).values((
            versions::application_id.eq(application_id),
            versions::number.eq(number),
            versions::created_at.eq(self.now),
        ));
        let id = run!(self, insert.returning(versions::id), get_result)?;
        let number = number.to_owned();
        Ok(Version { id, application_id, number, build_url: None, created_at: self.now })
    }

    pub fn set_build_url(&mut self, version: &mut Version, url: Option<String>) -> Result<()> {
        version.build_url = url;
        let change = versions::build_url.eq(&version.build_url);
        run!(self, diesel::update(versions::table.find(version.id)).set(change), execute).map(drop)
    }

    /// Its contracts, results, deployments and releases go with it.
    pub fn delete_version(&mut self, version: &Version) -> Result<()> {
        let verified = self.verified_by(version.id)?;
        run!(self, diesel::delete(versions::table.find(version.id)), execute)?;
        self.replace_head(version.id)?;
        self.resettle(version.application_id, &verified)
    }
}

//! Branches and tags.

use diesel::{dsl::max, prelude::*, sql_types::Text};

use crate::{
    Db, Id, RefKind, Result, Time, Version, Window,
    connection::{load_each, run},
    schema::{applications, ref_members, refs},
    statement::Statement,
};

#[derive(Clone, Debug, Queryable)]
pub struct Ref {
    pub id: Id,
    pub application_id: Id,
    pub kind: RefKind,
    pub name: String,
    /// The newest version in it.
    pub head_id: Option<Id>,
    pub created_at: Time,
}

/// A version's being on a branch, or having a tag.
#[derive(Clone, Debug, Queryable)]
pub struct Membership {
    pub version_id: Id,
    pub of: Ref,
    pub created_at: Time,
}

impl Membership {
    pub fn is_head(&self) -> bool {
        self.of.head_id == Some(self.version_id)
    }
}

define_sql_function!(fn lower(text: Text) -> Text);

impl Db {
    pub fn find_ref(&mut self, application: Id, kind: RefKind, name: &str) -> Result<Option<Ref>> {
        let key = refs::application_id.eq(application).and(refs::kind.eq(kind));
        run!(self, refs::table.filter(key.and(refs::name.eq(name))), optional)
    }

    /// The branches whose names hold the text, by name, and how many there are in all.
    pub fn branches(
        &mut self,
        application: Id,
        text: &str,
        window: Window,
    ) -> Result<(Vec<Ref>, i64)> {
        let literal = text.replace('!', "!!").replace('%', "!%").replace('_', "!_");
        let pattern = format!("%{literal}%");
        let query = refs::table
            .filter(refs::application_id.eq(application).and(refs::kind.eq(RefKind::Branch)))
            .filter(lower(refs::name).like(lower(&pattern)).escape('!'));
        let page = query.clone().order(refs::name).offset(window.offset).limit(window.limit);
        Ok((run!(self, page, load)?, run!(self, query.count(), get_result)?))
    }

    pub fn memberships(&mut self, versions: &[Id]) -> Result<Vec<Membership>> {
        let columns = (ref_members::version_id, refs::all_columns, ref_members::created_at);
        let query = ref_members::table.inner_join(refs::table).select(columns);
        load_each!(self, query.order(ref_members::ref_id), ref_members::version_id, versions)
    }

    /// Adds a version that is not yet a member, and creates the branch or tag if it is new.
    pub fn add_member(
        &mut self,
        version: &Version,
        kind: RefKind,
        name: &str,
    ) -> Result<Membership> {
        let mut of = match self.find_ref(version.application_id, kind, name)? {
            Some(known) => known,
            None => {
                let insert = diesel::insert_into(refs::table).values((
                    refs::application_id.eq(version.application_id),
                    refs::kind.eq(kind),
                    refs::name.eq(name),
                    refs::created_at.eq(self.now),
                ));
                run!(self, insert, get_result)?
            }
        };
        let insert = diesel::insert_into(ref_members::table).values((
            ref_members::ref_id.eq(of.id),
            ref_members::version_id.eq(version.id),
            ref_members::created_at.eq(self.now),
        ));
        run!(self, insert, execute)?;
        if of.head_id < Some(version.id) {
            of.head_id = Some(version.id);
            let update =
                Statement("UPDATE refs SET head_id = ? WHERE id = ?", &[version.id, of.id]);
            run!(self, update, execute)?;
        }
        Ok(Membership { version_id: version.id, of, created_at: self.now })
    }

    pub fn remove_member(&mut self, membership: &Membership) -> Result<()> {
        let row = ref_members::table.find((membership.version_id, membership.of.id));
        run!(self, diesel::delete(row), execute)?;
        self.replace_head(membership.version_id)?;
        let verified = self.verified_by(membership.version_id)?;
        self.resettle(membership.of.application_id, &verified)
    }

    /// Their versions stay.
    pub fn delete_refs(&mut self, application: Id, ids: &[Id]) -> Result<()> {
        let main = self.main_branch(application)?;
        for id in ids {
            run!(self, diesel::delete(refs::table.find(id)), execute)?;
        }
        if main.is_some_and(|main| ids.contains(&main)) {
            self.resettle_all(application)
        } else {
            Ok(())
        }
    }

    pub(super) fn main_branch(&mut self, application: Id) -> Result<Option<Id>> {
        let main = applications::table
            .inner_join(refs::table)
            .filter(applications::id.eq(application).and(refs::kind.eq(RefKind::Branch)))
            .filter(refs::name.nullable().eq(applications::main_branch));
        run!(self, main.select(refs::id), optional)
    }

    /// Finds the head anew wherever it was this version.
    pub(super) fn replace_head(&mut self, version: Id) -> Result<()> {
        let members = ref_members::table.filter(ref_members::ref_id.eq(refs::id));
        let newest = members.select(max(ref_members::version_id)).single_value();
        let headed = refs::table.filter(refs::head_id.eq(version));
        run!(self, diesel::update(headed).set(refs::head_id.eq(newest)), execute).map(drop)
    }
}

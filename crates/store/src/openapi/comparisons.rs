use diesel::prelude::*;

use super::schema::{comparisons, due_comparisons as due};
use crate::{
    Content, Db, Id, Result,
    connection::{load_each, run},
    schema::{contents, results},
    tables::contents::COLUMNS,
};

impl Db {
    pub fn comparison(&mut self, document: Id, content: Id) -> Result<Option<String>> {
        let row = comparisons::table.find((document, content));
        run!(self, row.select(comparisons::comparison), optional)
    }

    pub fn keep_comparison(&mut self, document: Id, content: Id, comparison: &str) -> Result<()> {
        let insert = diesel::insert_into(comparisons::table).values((
            comparisons::document_id.eq(document),
            comparisons::content_id.eq(content),
            comparisons::comparison.eq(comparison),
        ));
        run!(self, insert.on_conflict_do_nothing(), execute).map(drop)
    }

    /// Those of the contents for which the version has a static result, even a withdrawn one.
    pub fn compared_among(&mut self, version: Id, contents: &[Id]) -> Result<Vec<Id>> {
        let query = results::table.filter(results::version_id.eq(version).and(results::is_static));
        load_each!(self, query.select(results::content_id), results::content_id, contents)
    }

    /// Every content for which the version has a static result that is not withdrawn.
    pub fn compared_by(&mut self, version: Id) -> Result<Vec<Id>> {
        let query = results::table.filter(results::version_id.eq(version).and(results::is_static));
        run!(
            self,
            query.filter(results::withdrawn.eq(false)).select(results::content_id).distinct(),
            load
        )
    }

    pub fn contents_by_id(&mut self, ids: &[Id]) -> Result<Vec<Content>> {
        load_each!(self, contents::table.select(COLUMNS), contents::id, ids)
    }

    pub fn add_due_comparison(&mut self, version: Id, content: Id) -> Result<()> {
        let row = (due::version_id.eq(version), due::content_id.eq(content));
        let insert = diesel::insert_into(due::table).values(row);
        run!(self, insert.on_conflict_do_nothing(), execute).map(drop)
    }

    /// The oldest provider version that has comparisons due.
    pub fn version_with_due_comparisons(&mut self) -> Result<Option<Id>> {
        run!(self, due::table.select(due::version_id).order(due::version_id), optional)
    }

    pub fn due_comparisons(&mut self, version: Id, limit: i64) -> Result<Vec<Id>> {
        let query = due::table.filter(due::version_id.eq(version)).select(due::content_id);
        run!(self, query.limit(limit), load)
    }

    /// Says whether it was still due.
    pub fn take_due_comparison(&mut self, version: Id, content: Id) -> Result<bool> {
        Ok(run!(self, diesel::delete(due::table.find((version, content))), execute)? > 0)
    }
}

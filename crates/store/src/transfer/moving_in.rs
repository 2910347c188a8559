//! The queries that only an import from a Pact Broker needs.

use diesel::{prelude::*, table};

use crate::{
    Db, Id, RefKind, Result,
    connection::run,
    schema::{environments, placements, refs},
};

table! {
    import_notes (subject) {
        subject -> Text,
        note -> Text,
    }
}

impl Db {
    pub fn import_note(&mut self, subject: &str) -> Result<Option<String>> {
        run!(self, import_notes::table.find(subject).select(import_notes::note), optional)
    }

    pub fn set_import_note(&mut self, subject: &str, note: &str) -> Result<()> {
        let upsert = diesel::insert_into(import_notes::table)
            .values((import_notes::subject.eq(subject), import_notes::note.eq(note)))
            .on_conflict(import_notes::subject)
            .do_update()
            .set(import_notes::note.eq(note));
        run!(self, upsert, execute).map(drop)
    }

    pub fn delete_import_notes(&mut self) -> Result<()> {
        run!(self, diesel::delete(import_notes::table), execute).map(drop)
    }

    /// Makes the branch exist, even without versions, and date from now.
    pub fn date_branch(&mut self, application: Id, name: &str) -> Result<()> {
        let since = refs::created_at.eq(self.now);
        let key = (
            refs::application_id.eq(application),
            refs::kind.eq(RefKind::Branch),
            refs::name.eq(name),
        );
        let upsert = diesel::insert_into(refs::table)
            .values((key, since))
            .on_conflict((refs::application_id, refs::kind, refs::name))
            .do_update()
            .set(since);
        run!(self, upsert, execute).map(drop)
    }

    /// Makes the environment date from now.
    pub fn date_environment(&mut self, id: Id) -> Result<()> {
        let row = environments::table.find(id);
        run!(self, diesel::update(row).set(environments::created_at.eq(self.now)), execute)
            .map(drop)
    }

    pub fn delete_placement(&mut self, id: Id) -> Result<()> {
        run!(self, diesel::delete(placements::table.find(id)), execute).map(drop)
    }
}

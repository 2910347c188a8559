//! Where an application's name is part of something else.

use contract_model::{Digest, access::Caller};
use diesel::{prelude::*, sql_types::Text};
use serde_json::json;

use crate::{
    Content, Db, Id, Result,
    connection::run,
    schema::{content_documents, contents},
};

diesel::table! {
    former_names (name) {
        name -> Text,
        application_id -> BigInt,
    }
}

impl Db {
    /// The present name of the application that was renamed or merged away from this one.
    pub fn successor(&mut self, name: &str) -> Result<Option<String>> {
        let query = former_names::table.find(name).select(former_names::application_id);
        let id: Option<Id> = run!(self, query, optional)?;
        id.map(|id| Ok(self.application_by_id(id)?.name)).transpose()
    }

    /// Published or not.
    pub fn contents_of(&mut self, integration: Id) -> Result<Vec<Content>> {
        let ids =
            self.ids(&format!("SELECT id FROM contents WHERE integration_id = {integration}"))?;
        self.contents_by_id(&ids)
    }

    /// Its results stay, and its pins are left for the caller to add again.
    pub fn rewrite_content(&mut self, id: Id, digest: Digest, document: &str) -> Result<()> {
        let digest = contents::digest.eq(digest.to_string());
        run!(self, diesel::update(contents::table.find(id)).set(digest), execute)?;
        let document = content_documents::document.eq(document);
        run!(self, diesel::update(content_documents::table.find(id)).set(document), execute)?;
        self.command(&format!("DELETE FROM pins WHERE content_id = {id}"))
    }

    /// Changes the token's sessions too.
    pub fn set_token_caller(&mut self, token: Id, caller: &Caller) -> Result<()> {
        for (table, key) in [("tokens", "id"), ("sessions", "token_id")] {
            let sql = format!("UPDATE {table} SET caller = $1 WHERE {key} = {token}");
            let update = diesel::sql_query(sql).bind::<Text, _>(json!(caller).to_string());
            run!(self, update, execute)?;
        }
        Ok(())
    }
}

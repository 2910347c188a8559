//! Pages of applications, by name. A search overlooks case and punctuation.

use contract_model::name;
use diesel::{
    dsl::{self, exists},
    prelude::*,
};

use crate::{
    Db, Id, Result, Window,
    connection::run,
    deliveries::schema::repositories,
    schema::{applications, integrations, placements},
};

diesel::allow_tables_to_appear_in_same_query!(applications, repositories);

/// No name is longer, and SQLite refuses very long patterns.
const LONGEST_SEARCH: usize = 1000;

#[dsl::auto_type(no_type_alias)]
fn page(search: &str, window: Window) -> _ {
    let offset: i64 = window.offset;
    let limit: i64 = window.limit;
    let pattern: String = pattern(search);
    applications::table
        .filter(applications::likeness.like(pattern))
        .order((applications::likeness, applications::name))
        .select((applications::id, applications::name))
        .offset(offset)
        .limit(limit)
}

fn pattern(search: &str) -> String {
    let likeness = name::likeness(search);
    let letters = likeness.chars().filter(|c| !c.is_ascii() || c.is_ascii_alphanumeric());
    format!("%{}%", String::from_iter(letters.take(LONGEST_SEARCH)))
}

impl Db {
    pub fn application_names(&mut self, search: &str, window: Window) -> Result<Vec<(Id, String)>> {
        run!(self, page(search, window), load)
    }

    /// Of those that are deployed or released somewhere.
    pub fn live_names(&mut self, search: &str, window: Window) -> Result<Vec<(Id, String)>> {
        let is_live =
            placements::application_id.eq(applications::id).and(placements::ended_at.is_null());
        run!(self, page(search, window).filter(exists(placements::table.filter(is_live))), load)
    }

    /// Of those that send commit statuses.
    pub fn linked_names(&mut self, search: &str, window: Window) -> Result<Vec<(Id, String)>> {
        let linked = repositories::table.select(repositories::application_id);
        run!(self, page(search, window).filter(applications::id.eq_any(linked)), load)
    }

    /// The consumer and the provider of every integration.
    pub fn integration_ends(&mut self) -> Result<Vec<(Id, Id)>> {
        let ends = (integrations::consumer_id, integrations::provider_id);
        run!(self, integrations::table.select(ends), load)
    }
}

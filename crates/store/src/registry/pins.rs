//! An index of what fixture sets pinned, so that nobody has to read them to find out.

use contract_model::{ContractKind, Digest, registry::Pin};
use diesel::{dsl::exists, prelude::*};

use super::{from_json, schema::pins, to_json};
use crate::{
    Content, Db, Id, Result,
    connection::{load_each, run},
    schema::{placements, publications},
};

#[derive(Queryable)]
struct Row {
    content: Id,
    name: String,
    #[diesel(deserialize_as = String)]
    digest: Digest,
    role: String,
}

impl Db {
    pub fn add_pin(&mut self, content: Content, pin: &Pin) -> Result<()> {
        let insert = diesel::insert_into(pins::table).values((
            pins::content_id.eq(content.id),
            pins::name.eq(&pin.name),
            pins::integration_id.eq(content.integration_id),
            pins::digest.eq(pin.digest.to_string()),
            pins::role.eq(to_json(&pin.role)),
        ));
        run!(self, insert.on_conflict_do_nothing(), execute).map(drop)
    }

    /// Each with its content.
    pub fn pins(&mut self, contents: &[Id]) -> Result<Vec<(Id, Pin)>> {
        let query = pins::table.select((pins::content_id, pins::name, pins::digest, pins::role));
        let rows: Vec<Row> = load_each!(self, query, pins::content_id, contents)?;
        let pin = |Row { content, name, digest, role }| {
            Ok((content, Pin { name, digest, role: from_json(&role)? }))
        };
        rows.into_iter().map(pin).collect()
    }

    /// In each integration, the newest consumer version that pinned this, as (integration, version).
    pub fn newest_pinning(&mut self, name: &str, digest: Digest) -> Result<Vec<(Id, Id)>> {
        let digest = digest.to_string();
        let matching = || pins::table.filter(pins::name.eq(name).and(pins::digest.eq(&digest)));
        let integrations: Vec<Id> =
            run!(self, matching().select(pins::integration_id).distinct(), load)?;
        let mut newest = Vec::new();
        for integration in integrations {
            let query = publications::table
                .filter(publications::integration_id.eq(integration))
                .filter(publications::kind.eq(ContractKind::Fixtures.word()))
                .filter(exists(matching().filter(pins::content_id.eq(publications::content_id))))
                .order(publications::version_id.desc())
                .select(publications::version_id);
            let version: Option<Id> = run!(self, query, optional)?;
            newest.extend(version.map(|version| (integration, version)));
        }
        Ok(newest)
    }

    /// The deployed or released consumer versions that pinned a name, as (version, content).
    pub fn live_pinning(&mut self, name: &str) -> Result<Vec<(Id, Id)>> {
        let pinned = pins::table
            .filter(pins::content_id.eq(publications::content_id).and(pins::name.eq(name)));
        let query = placements::table
            .inner_join(publications::table.on(publications::version_id.eq(placements::version_id)))
            .filter(placements::ended_at.is_null().and(exists(pinned)))
            .select((publications::version_id, publications::content_id));
        run!(self, query.distinct(), load)
    }
}

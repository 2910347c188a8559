//! Deployments and releases.

use diesel::{dsl, prelude::*};
use uuid::Uuid;

use crate::{
    Db, Id, PlacementKind, Result, Time, Version, Window,
    connection::{load_each, run},
    schema::{applications, placements, versions},
};

/// A version's stay in an environment.
#[derive(Clone, Debug, Queryable)]
pub struct Placement {
    pub id: Id,
    pub uuid: String,
    pub kind: PlacementKind,
    pub environment_id: Id,
    pub application: String,
    pub version: Version,
    pub instance: Option<String>,
    pub created_at: Time,
    pub ended_at: Option<Time>,
}

#[dsl::auto_type(no_type_alias)]
pub(crate) fn all() -> _ {
    placements::table.inner_join(versions::table.inner_join(applications::table)).select((
        placements::id,
        placements::uuid,
        placements::kind,
        placements::environment_id,
        applications::name,
        (
            versions::id,
            versions::application_id,
            versions::number,
            versions::build_url,
            versions::created_at,
        ),
        placements::instance,
        placements::created_at,
        placements::ended_at,
    ))
}

impl Db {
    pub fn placement(&mut self, uuid: &str) -> Result<Option<Placement>> {
        run!(self, all().filter(placements::uuid.eq(uuid)), optional)
    }

    /// Ended ones too, oldest first.
    pub fn placements_of(&mut self, versions: &[Id]) -> Result<Vec<Placement>> {
        load_each!(self, all().order(placements::id), placements::version_id, versions)
    }

    /// What is live of these applications, in any environment.
    pub fn live_placements(&mut self, applications: &[Id]) -> Result<Vec<Placement>> {
        let query = all().filter(placements::ended_at.is_null());
        load_each!(self, query, placements::application_id, applications)
    }

    /// The versions of these applications that are live in an environment, some perhaps twice.
    pub fn live_versions(&mut self, environment: Id, applications: &[Id]) -> Result<Vec<Version>> {
        // `+ 0` keeps the planner from starting at the environment, which has far more rows.
        let is_live =
            (placements::environment_id + 0).eq(environment).and(placements::ended_at.is_null());
        let query = placements::table
            .inner_join(versions::table)
            .filter(is_live)
            .select(versions::all_columns);
        load_each!(self, query, placements::application_id, applications)
    }

    pub fn live_placements_in(&mut self, environment: Id) -> Result<Vec<Placement>> {
        let is_live =
            placements::environment_id.eq(environment).and(placements::ended_at.is_null());
        run!(self, all().filter(is_live).order(placements::id.desc()), load)
    }

    /// An application's deployments and releases, newest first.
    pub fn placement_history(&mut self, application: Id, window: Window) -> Result<Vec<Placement>> {
        let query = all().filter(versions::application_id.eq(application));
        run!(
            self,
            query.order(placements::id.desc()).offset(window.offset).limit(window.limit),
            load
        )
    }

    /// The environments in which each version is live, as (version, environment).
    pub fn live_environments(&mut self, versions: &[Id]) -> Result<Vec<(Id, Id)>> {
        let query = placements::table
            .filter(placements::ended_at.is_null())
            .select((placements::version_id, placements::environment_id));
        load_each!(self, query, placements::version_id, versions)
    }

    /// An import passes the uuid that the record had.
    pub fn create_placement(
        &mut self,
        uuid: Option<&str>,
        kind: PlacementKind,
        environment: Id,
        version: &Version,
        instance: Option<&str>,
    ) -> Result<Placement> {
        let uuid = uuid.map_or_else(|| Uuid::new_v4().to_string(), str::to_owned);
        let insert = diesel::insert_into(placements::table).values((
            placements::uuid.eq(&uuid),
            placements::kind.eq(kind),
            placements::environment_id.eq(environment),
            placements::application_id.eq(version.application_id),
            placements::version_id.eq(version.id),
            placements::instance.eq(instance),
            placements::created_at.eq(self.now),
        ));
        run!(self, insert, execute)?;
        run!(self, all().filter(placements::uuid.eq(&uuid)), get_result)
    }

    /// With `None`, makes it live again.
    pub fn set_ended(&mut self, placement: &mut Placement, at: Option<Time>) -> Result<()> {
        placement.ended_at = at;
        let row = placements::table.find(placement.id);
        run!(self, diesel::update(row).set(placements::ended_at.eq(at)), execute).map(drop)
    }
}

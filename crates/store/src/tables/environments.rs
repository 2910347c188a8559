use diesel::prelude::*;
use uuid::Uuid;

use crate::{Db, Id, Result, Time, connection::run, schema::environments};

#[derive(Clone, Debug, Queryable, Selectable)]
pub struct Environment {
    pub id: Id,
    pub uuid: String,
    #[diesel(embed)]
    pub details: EnvironmentDetails,
    /// The gate's policy here, as JSON.
    pub policy: Option<String>,
    pub created_at: Time,
    pub updated_at: Time,
}

/// What users can change about an environment.
#[derive(Clone, Debug, Default, Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = environments, treat_none_as_null = true)]
pub struct EnvironmentDetails {
    pub name: String,
    pub display_name: Option<String>,
    pub production: bool,
    /// A JSON list, as the client sent it.
    pub contacts: Option<String>,
}

impl Db {
    /// By name or by uuid.
    pub fn environment(&mut self, key: &str) -> Result<Option<Environment>> {
        let query =
            environments::table.filter(environments::name.eq(key).or(environments::uuid.eq(key)));
        run!(self, query.select(Environment::as_select()), optional)
    }

    /// By name.
    pub fn environments(&mut self) -> Result<Vec<Environment>> {
        let query = environments::table.order(environments::name);
        run!(self, query.select(Environment::as_select()), load)
    }

    /// An import passes the uuid that the environment had.
    pub fn create_environment(
        &mut self,
        uuid: Option<&str>,
        details: &EnvironmentDetails,
    ) -> Result<Environment> {
        let insert = diesel::insert_into(environments::table).values((
            environments::uuid.eq(uuid.map_or_else(|| Uuid::new_v4().to_string(), str::to_owned)),
            details,
            environments::created_at.eq(self.now),
            environments::updated_at.eq(self.now),
        ));
        run!(self, insert.returning(Environment::as_returning()), get_result)
    }

    /// Saves the details, the policy and the uuid.
    pub fn update_environment(&mut self, environment: &mut Environment) -> Result<()> {
        environment.updated_at = self.now;
        let update = diesel::update(environments::table.find(environment.id)).set((
            &environment.details,
            environments::uuid.eq(&environment.uuid),
            environments::policy.eq(&environment.policy),
            environments::updated_at.eq(self.now),
        ));
        run!(self, update, execute).map(drop)
    }

    /// Its deployments and releases go with it.
    pub fn delete_environment(&mut self, id: Id) -> Result<()> {
        run!(self, diesel::delete(environments::table.find(id)), execute).map(drop)
    }

    pub(crate) fn create_first_environments(&mut self) -> Result<()> {
        for (name, production) in [("test", false), ("production", true)] {
            let details =
                EnvironmentDetails { name: name.into(), production, ..Default::default() };
            self.create_environment(None, &details)?;
        }
        Ok(())
    }
}

use contract_model::name;
use diesel::prelude::*;

use crate::{Db, Id, Result, Time, Window, connection::run, schema::applications};

#[derive(Clone, Debug, Queryable, Selectable)]
pub struct Application {
    pub id: Id,
    pub name: String,
    #[diesel(embed)]
    pub details: ApplicationDetails,
    pub created_at: Time,
    pub updated_at: Time,
}

/// What users can change about an application.
#[derive(Clone, Debug, Default, Queryable, Selectable, AsChangeset)]
#[diesel(table_name = applications, treat_none_as_null = true)]
pub struct ApplicationDetails {
    pub display_name: Option<String>,
    pub repository_url: Option<String>,
    pub repository_name: Option<String>,
    pub repository_namespace: Option<String>,
    pub main_branch: Option<String>,
}

impl Db {
    pub fn application(&mut self, name: &str) -> Result<Option<Application>> {
        let query = applications::table.filter(applications::name.eq(name));
        run!(self, query.select(Application::as_select()), optional)
    }

    pub fn application_by_id(&mut self, id: Id) -> Result<Application> {
        run!(self, applications::table.find(id).select(Application::as_select()), get_result)
    }

    /// By name.
    pub fn applications(&mut self) -> Result<Vec<Application>> {
        self.some_applications(Window::ALL)
    }

    pub fn some_applications(&mut self, window: Window) -> Result<Vec<Application>> {
        let query = applications::table.order((applications::likeness, applications::name));
        let query = query.offset(window.offset).limit(window.limit);
        run!(self, query.select(Application::as_select()), load)
    }

    pub fn count_applications(&mut self) -> Result<i64> {
        run!(self, applications::table.count(), get_result)
    }

    /// The names that differ from this one only in case and punctuation.
    pub fn application_names_like(&mut self, name: &str) -> Result<Vec<String>> {
        let query = applications::table.filter(applications::likeness.eq(name::likeness(name)));
        run!(self, query.select(applications::name), load)
    }

    pub fn create_application(&mut self, name: &str) -> Result<Application> {
        let insert = diesel::insert_into(applications::table).values((
            applications::name.eq(name),
            applications::likeness.eq(name::likeness(name)),
            applications::created_at.eq(self.now),
            applications::updated_at.eq(self.now),
        ));
        run!(self, insert.returning(Application::as_returning()), get_result)
    }

    /// Saves the details.
    pub fn update_application(&mut self, application: &mut Application) -> Result<()> {
        let main = self.main_branch(application.id)?;
        application.updated_at = self.now;
        let change = (&application.details, applications::updated_at.eq(self.now));
        run!(self, diesel::update(applications::table.find(application.id)).set(change), execute)?;
        if self.main_branch(application.id)? == main {
            Ok(())
        } else {
            self.resettle_all(application.id)
        }
    }

    /// Its versions and integrations go with it.
    pub fn delete_application(&mut self, id: Id) -> Result<()> {
        run!(self, diesel::delete(applications::table.find(id)), execute).map(drop)
    }
}

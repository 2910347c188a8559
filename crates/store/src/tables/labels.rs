use diesel::prelude::*;

use crate::{
    Db, Id, Result, Time,
    connection::{load_each, run},
    schema::labels,
};

#[derive(Clone, Debug, Queryable, Insertable)]
pub struct Label {
    pub application_id: Id,
    pub name: String,
    pub created_at: Time,
}

impl Db {
    pub fn labels_of(&mut self, applications: &[Id]) -> Result<Vec<Label>> {
        load_each!(self, labels::table.order(labels::name), labels::application_id, applications)
    }

    pub fn label_names(&mut self) -> Result<Vec<String>> {
        run!(self, labels::table.select(labels::name).distinct().order(labels::name), load)
    }

    pub fn create_label(&mut self, application_id: Id, name: &str) -> Result<Label> {
        let label = Label { application_id, name: name.to_owned(), created_at: self.now };
        run!(self, diesel::insert_into(labels::table).values(&label), execute)?;
        Ok(label)
    }

    pub fn delete_label(&mut self, label: &Label) -> Result<()> {
        let row = labels::table.find((label.application_id, &label.name));
        run!(self, diesel::delete(row), execute).map(drop)
    }
}

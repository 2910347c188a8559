//! One schema or profile, and the difference between two schemas.

use std::collections::HashSet;

use askama::Template;
use contract_compat::{Diff, DiffOptions, Direction};
use contract_model::{
    registry::{Dependant, Profile, RECENT_DAYS, Schema},
    schema::SchemaName,
};
use itertools::Itertools;
use serde_json::Value;

use super::contracts::stored;
use crate::{
    app::{
        overview::registry::{self, Dossier},
        registry::{Comparison, Side, snapshot},
    },
    http::Reply,
    ui::{
        Ui,
        views::{
            changes::Changes,
            fields::{self, Field},
        },
        visit::render,
    },
};

/// How many of the latest revisions and changes are listed.
const LATEST: usize = 30;

#[derive(Template)]
#[template(path = "registry/entry.html")]
struct Entry<'a> {
    ui: &'a Ui,
    dossier: &'a Dossier,
    schema: Option<&'a Schema>,
    profile: Option<&'a Profile>,
    /// Each with the live consumers whose copy of the schema has it.
    fields: Vec<(Field, Vec<&'a Dependant>)>,
    /// The other versions of the schema.
    relatives: Vec<&'a SchemaName>,
}

impl Entry<'_> {
    /// The link to what a revision changed, counting from the newest.
    fn revision_diff(&self, age: &usize) -> Option<String> {
        let entry = &self.dossier.entry;
        let named = entry
            .revisions
            .iter()
            .rev()
            .skip(*age)
            .map(|it| format!("{}@{:.12}", entry.name, it.digest));
        let (new, old) = named.take(2).collect_tuple()?;
        Some(self.ui.url_with("/registry/diff", &[("old", &old), ("new", &new)]))
    }

    fn relative_diff(&self, other: &SchemaName) -> String {
        let own = self.dossier.entry.name.parse().unwrap_or(other.clone());
        let mut both = [&own, other];
        both.sort_by_key(|name| name.version());
        let [old, new] = both.map(ToString::to_string);
        self.ui.url_with("/registry/diff", &[("old", &old), ("new", &new)])
    }
}

pub async fn show(ui: Ui) -> Reply {
    let name = ui.required("name")?;
    let dossier = ui.read_with_traffic(move |db| registry::dossier(db, &name)).await?;
    let registry = &dossier.stored.registry;
    let found = dossier
        .entry
        .name
        .parse()
        .ok()
        .and_then(|name: SchemaName| registry.schemas.get_key_value(&name));
    let mut page = Entry {
        ui: &ui,
        dossier: &dossier,
        schema: found.map(|(_, schema)| schema),
        profile: registry.profiles.get(&dossier.entry.name),
        fields: Vec::new(),
        relatives: Vec::new(),
    };
    if let Some((name, Schema { content, .. })) = found {
        let copies = dossier.pinned.iter().filter_map(|(schemas, users)| {
            let copy = schemas.get(name)?;
            Some((
                fields::of(copy, copy, schemas).iter().map(Field::path).collect::<HashSet<_>>(),
                users,
            ))
        });
        let copies = copies.collect_vec();
        for field in fields::of(content, content, &registry.contents()) {
            let users = copies
                .iter()
                .filter(|(paths, _)| paths.contains(&field.path()))
                .flat_map(|it| it.1);
            let users = users.unique_by(|it| &it.consumer).collect();
            page.fields.push((field, users));
        }
        page.relatives = registry
            .schemas
            .keys()
            .filter(|it| it.family() == name.family() && *it != name)
            .collect();
    }
    render(&page)
}

#[derive(Template)]
#[template(path = "registry/diff.html")]
struct Difference<'a> {
    ui: &'a Ui,
    names: Vec<&'a SchemaName>,
    compared: Option<(Diff, Changes)>,
}

impl Ui {
    pub fn pretty(&self, json: &Value) -> String {
        format!("{json:#}")
    }
}

pub async fn diff(ui: Ui) -> Reply {
    let direction =
        if ui.is("direction", "request") { Direction::Request } else { Direction::Response };
    let sides = ui.optional("old").zip(ui.optional("new"));
    let reading = ui.read(move |db| {
        let current = snapshot::current(db)?;
        let Some((old, new)) = sides else { return Ok((current, None)) };
        let comparison = Comparison::gather(db, Side::Name(old), Side::Name(new))?;
        let [old, new] = comparison.0.each_ref().map(|(schema, _)| schema.to_string());
        let changes = Changes::between(Some(&stored(&old)?), Some(&stored(&new)?));
        let diff = comparison.run(DiffOptions { direction, ..DiffOptions::default() })?;
        Ok((current, Some((diff, changes))))
    });
    let (current, compared) = reading.await?;
    render(&Difference { ui: &ui, names: current.registry.schemas.keys().collect(), compared })
}

//! The fields of a response body, from an example or from a schema.

use std::{
    collections::{BTreeSet, VecDeque},
    ptr,
};

use serde_json::Value;

use crate::{
    bundle::openapi::SUBTYPES,
    path,
    shape::{Catalog, constrains, items, members, strings},
};

/// How many fields of one schema are listed, the shallowest first.
const MAX_FIELDS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Member(String),
    /// Any item of an array.
    Item,
    /// Any member of a map.
    Entry,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field(pub Vec<Step>);

impl Field {
    fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    pub fn under(&self, root: &str) -> String {
        self.0.iter().fold(root.to_owned(), |path, step| match step {
            Step::Member(name) => path::member(&path, name),
            Step::Item => path + "[*]",
            Step::Entry => path + ".*",
        })
    }

    /// The same field as a provider declares it, in which a key of a map is any entry.
    pub fn among(&self, declared: &BTreeSet<Field>) -> Self {
        self.0.iter().fold(Self::default(), |known, step| {
            let (named, entry) = (known.then(step.clone()), known.then(Step::Entry));
            let is_key =
                *step != Step::Item && !declared.contains(&named) && declared.contains(&entry);
            if is_key { entry } else { named }
        })
    }
}

pub fn fields_of_example(example: &Value) -> BTreeSet<Field> {
    let (mut fields, mut unvisited) = (BTreeSet::new(), vec![(Field::default(), example)]);
    while let Some((field, value)) = unvisited.pop() {
        unvisited.extend(items(value).map(|item| (field.then(Step::Item), item)));
        for (name, member) in members(value) {
            let inner = field.then(Step::Member(name.clone()));
            fields.insert(inner.clone());
            unvisited.push((inner, member));
        }
    }
    fields
}

/// Those of every alternative, but not the write-only ones. A schema is not followed into itself.
pub fn fields_of_schema(catalog: &Catalog, schema: &Value) -> BTreeSet<Field> {
    let mut fields = BTreeSet::new();
    let mut unvisited = VecDeque::from([(Field::default(), schema, Vec::<*const Value>::new())]);
    for _ in 0..10 * MAX_FIELDS {
        let Some((field, schema, mut holders)) = unvisited.pop_front() else { break };
        let mut possible = catalog.possible([schema]);
        let subtypes =
            Vec::from_iter(possible.iter().flat_map(|it| members(&it[SUBTYPES])).map(|(_, it)| it));
        if !subtypes.is_empty() {
            possible = catalog.possible(subtypes.into_iter().chain([schema]));
        }
        if *schema == false || possible.iter().any(|it| it["writeOnly"] == true) {
            continue;
        }
        if field.0.last().is_some_and(|step| *step != Step::Item) && fields.len() < MAX_FIELDS {
            fields.insert(field.clone());
        }
        if holders.contains(&ptr::from_ref(schema))
            || fields.len() + unvisited.len() > 10 * MAX_FIELDS
        {
            continue;
        }
        holders.push(schema);
        let is_described =
            |name: &str| possible.iter().any(|it| it["properties"].get(name).is_some());
        for part in &possible {
            let named = members(&part["properties"]).map(|(name, it)| (name.as_str(), it));
            let required = strings(&part["required"]).filter(|name| !is_described(name));
            let named = named.chain(required.map(|name| (name, &Value::Bool(true))));
            let listed = items(&part["prefixItems"]).chain(part.get("items"));
            let entries = members(&part["patternProperties"]).map(|(_, it)| it);
            let entries =
                entries.chain(part.get("additionalProperties").filter(|it| constrains(it)));
            let inner = (named.map(|(name, it)| (Step::Member(name.to_owned()), it)))
                .chain(listed.map(|it| (Step::Item, it)))
                .chain(entries.map(|it| (Step::Entry, it)));
            unvisited.extend(inner.map(|(step, it)| (field.then(step), it, holders.clone())));
        }
    }
    fields
}

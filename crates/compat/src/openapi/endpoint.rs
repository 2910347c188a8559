//! Operations as a caller sees them, with schemas that stand alone.

use std::collections::BTreeMap;

use serde_json::Value;

pub use super::operation::Location;
use super::{
    Document,
    media::MediaType,
    operation::{Operation, Parameter, Representation, Style},
};
use crate::{
    shape::{Catalog, Shape, members},
    slips::drop_misspelt_formats,
};

#[derive(Clone, Debug, Default)]
pub struct Endpoint {
    /// In upper case.
    pub method: String,
    pub template: String,
    pub fields: Vec<Field>,
    /// The media type and the schema, preferably of JSON.
    pub body: Option<(String, Value)>,
    /// The schemas of JSON responses, by `200`, `2XX` or `DEFAULT`.
    pub responses: BTreeMap<String, Option<Value>>,
    /// The `x-` keys of the document, the path and the operation, in that order.
    pub extensions: Vec<(String, Value)>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub location: Location,
    pub is_required: bool,
    /// What stands between a list's items, unless the field is repeated for each.
    pub separator: Option<char>,
    pub schema: Value,
}

/// The extensions that say how operations behave.
pub(super) fn extensions(levels: [&Value; 3]) -> Vec<(String, Value)> {
    let known = ["x-requires", "x-ensures", "x-invariants", "x-variants", "x-category"];
    let found = levels.into_iter().flat_map(|level| known.map(|key| (key, level.get(key))));
    found.filter_map(|(key, value)| Some((key.to_owned(), value?.clone()))).collect()
}

impl Document {
    pub fn endpoints(&self) -> Vec<Endpoint> {
        self.operations.iter().map(|operation| self.endpoint(operation)).collect()
    }

    fn endpoint(&self, operation: &Operation) -> Endpoint {
        let is_json = |it: &&Representation| it.media_type.is_json() || it.media_type.is("*/*");
        let rank = |it: &&Representation| (!is_json(it), !it.media_type.is(MediaType::FORM));
        let body = operation.body.iter().min_by_key(rank).map(|body| {
            let name = match &body.media_type {
                range if range.is_range() => MediaType::JSON.to_owned(),
                exact => exact.to_string(),
            };
            (name, self.alone(body.schema.as_ref().unwrap_or(&true.into()), "readOnly"))
        });
        let responses = operation.responses.iter().map(|(status, response)| {
            // With a choice of representations, it is not known which schema applies.
            let only = response.content.first().filter(|_| response.content.len() == 1);
            let json = response.content.iter().find(|it| it.media_type.is(MediaType::JSON));
            let schema = json.or(only.filter(is_json)).and_then(|it| it.schema.as_ref());
            let mut schema = schema.map(|schema| self.alone(schema, "writeOnly"));
            // It may be saved in a fixture.
            schema.iter_mut().for_each(drop_misspelt_formats);
            (status.clone(), schema)
        });
        let field = |parameter: &Parameter| Field {
            name: parameter.name.clone(),
            location: parameter.location,
            is_required: parameter.is_required || parameter.location == Location::Path,
            separator: match parameter.style {
                Style::Delimited(separator) if !parameter.explodes => Some(separator),
                _ => None,
            },
            schema: self.alone(&parameter.schema, "readOnly"),
        };
        Endpoint {
            method: operation.method.clone(),
            template: operation.template.clone(),
            fields: operation.parameters.iter().map(field).collect(),
            body,
            responses: responses.collect(),
            extensions: operation.extensions.clone(),
        }
    }

    /// The schema with its definitions, and without the properties that have a flag.
    fn alone(&self, schema: &Value, flag: &str) -> Value {
        let mut whole = self.catalog.extract(schema).0;
        leave_out(&mut whole, flag, &self.catalog);
        whole
    }
}

fn leave_out(schema: &mut Value, flag: &str, catalog: &Catalog) {
    let whole = Shape::new(catalog, [&*schema]);
    let flagged = whole.keyword("properties").flat_map(members);
    let flagged = flagged.filter(|(_, member)| Shape::new(catalog, [*member]).is_marked(flag));
    let flagged = Vec::from_iter(flagged.map(|(name, _)| name.clone()));
    for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("required", Value::Array(names)) => {
                names.retain(|name| flagged.iter().all(|it| name != it));
            }
            ("properties" | "$defs" | "patternProperties", Value::Object(named)) => {
                named.retain(|name, _| keyword != "properties" || !flagged.contains(name));
                named.values_mut().for_each(|inner| leave_out(inner, flag, catalog));
            }
            ("allOf" | "anyOf" | "oneOf" | "prefixItems", Value::Array(listed)) => {
                listed.iter_mut().for_each(|inner| leave_out(inner, flag, catalog));
            }
            ("items" | "additionalProperties", inner) => leave_out(inner, flag, catalog),
            _ => {}
        }
    }
}

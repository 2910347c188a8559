//! One generated call, and the fixture's request that it comes to.

use std::collections::BTreeMap;

use contract_compat::{Style, openapi::Location};
use contract_model::fixture::{Fields, List, Part, Request, Scalar, scalar_text};
use itertools::Itertools;
use serde_json::Value;

use super::{
    api::{Api, Operation},
    things::Things,
};
use crate::names::escaped;

/// It names other calls by their numbers, so it can be made again in a shorter sequence.
#[derive(Clone, Default, PartialEq)]
pub struct Call {
    pub number: usize,
    pub operation: usize,
    /// The call that made the thing in its path.
    pub target: Option<usize>,
    /// By the operation's fields.
    pub values: BTreeMap<usize, Value>,
    pub body: Option<Value>,
    /// The members of the body or the query that hold the id of what a call made.
    pub links: BTreeMap<String, usize>,
    pub variant: Option<usize>,
}

impl Call {
    /// With only what is required, and the plainest values.
    pub fn plain(api: &Api, operation: usize, target: Option<usize>) -> Self {
        let Operation { fields, body, .. } = &api.operations[operation];
        let required = fields.iter().enumerate().filter(|(_, (field, _))| field.is_required);
        let values = required.filter_map(|(at, (_, it))| Some((at, it.value(Style::Smallest, 0)?)));
        let body = body.as_ref().and_then(|(_, it)| it.value(Style::Smallest, 0));
        Self { operation, target, values: values.collect(), body, ..Self::default() }
    }

    /// The path with `{}` for each id, and the ids. `None` if its target was not made.
    pub fn place(&self, operation: &Operation, things: &Things) -> Option<(String, Vec<String>)> {
        let (mut path, mut ids, mut known) = (operation.route.clone(), Vec::new(), 0);
        if let Some(number) = self.target {
            let thing = things.get(number)?;
            path.replace_range(..thing.kind.len(), &thing.path);
            (ids, known) = (thing.ids.clone(), thing.kind.matches("{}").count());
        }
        for name in &operation.placeholders()[known..] {
            let fields = &operation.fields;
            let at =
                fields.iter().position(|(it, _)| it.location == Location::Path && it.name == *name);
            ids.push(texts(&literal(self.values.get(&at?)?)).join(","));
        }
        Some((path, ids))
    }

    pub fn request(&self, operation: &Operation, things: &Things) -> Option<Request> {
        let (mut path, ids) = self.place(operation, things)?;
        let mut request = Request { method: operation.method.clone(), ..Request::default() };
        let names = operation.placeholders();
        for (name, id) in names[names.len() - ids.len()..].iter().zip(ids) {
            path = path.replacen("{}", &format!("{{{name}}}"), 1);
            request.params.insert((*name).to_owned(), Scalar(id));
        }
        request.path = path + if operation.template.ends_with('/') { "/" } else { "" };
        let link =
            |name: &str| Some(Value::from(&**things.get(*self.links.get(name)?)?.ids.last()?));
        if let Some(variant) = self.variant {
            request.headers = operation.variants[variant].headers.clone();
        }
        for (at, value) in &self.values {
            let field = &operation.fields[*at].0;
            let mut texts = texts(&link(&field.name).unwrap_or_else(|| literal(value)));
            if let Some(separator) = field.separator {
                texts = vec![texts.join(&separator.to_string())];
            }
            let list = List(texts.into_iter().map(Scalar).collect());
            match field.location {
                Location::Query => drop(request.query.insert(field.name.clone(), list)),
                Location::Header => add_header(&mut request, &field.name, list),
                Location::Path | Location::Cookie => {}
            }
        }
        if let Some(((kind, _), body)) = operation.body.as_ref().zip(self.body.as_ref()) {
            let mut body = literal(body);
            for (name, member) in body.as_object_mut().into_iter().flatten() {
                *member = link(name).unwrap_or_else(|| member.take());
            }
            set_body(&mut request, kind, body);
        }
        Some(request)
    }
}

fn add_header(request: &mut Request, name: &str, lines: List<Scalar>) {
    if !request.headers.keys().any(|own| own.eq_ignore_ascii_case(name)) {
        request.headers.insert(name.to_owned(), lines);
    }
}

fn set_body(request: &mut Request, kind: &str, body: Value) {
    let members = body.as_object().into_iter().flatten();
    let members = members.map(|(name, it)| (name.clone(), texts(it).into_iter().map(Scalar)));
    if kind.starts_with("multipart/") {
        let part = |name: &String, text| Part {
            name: name.clone(),
            text: Some(text),
            filename: None,
            content_type: None,
            body: None,
            base64: None,
        };
        let parts = members.flat_map(|(name, texts)| texts.map(move |text| part(&name, text)));
        request.multipart = Some(parts.collect());
    } else if kind.contains("x-www-form-urlencoded") {
        request.form =
            Some(Fields::from_iter(members.map(|(name, it)| (name, List(it.collect())))));
    } else if kind.contains("json") {
        request.body = Some(body);
    } else {
        request.text = Some(texts(&body).concat());
    }
    if kind != "application/json" {
        add_header(request, "content-type", List(vec![Scalar(kind.to_owned())]));
    }
}

/// A value as the text of a field, or of each of its repetitions.
pub fn texts(value: &Value) -> Vec<String> {
    let text = |value: &Value| scalar_text(value).map_or_else(|| value.to_string(), Into::into);
    value.as_array().map_or_else(|| vec![text(value)], |all| all.iter().map(text).collect_vec())
}

/// Only a scope's values stay references: a fixture's example may hold one.
fn literal(value: &Value) -> Value {
    match value {
        Value::String(text) => escaped(text, |group| group != "scope").into(),
        Value::Array(items) => items.iter().map(literal).collect(),
        Value::Object(members) => members.iter().map(|(key, it)| (key, literal(it))).collect(),
        other => other.clone(),
    }
}

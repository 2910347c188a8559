//! Parameters and form fields are text. Their schemas say what values the text stands for.

use itertools::Itertools;
use serde_json::{Map, Value};

use super::conform::Conformance;
use crate::{
    openapi::{
        Problem, Rule,
        operation::{Location, Parameter, Style},
    },
    shape::{Catalog, Kind, item, members},
};

type Pair = (String, String);
/// How many brackets deep a name such as `a[b][c]` is read.
const MAX_NESTING: usize = 16;

pub fn is_named(location: Location, sent: &str, declared: &str) -> bool {
    if location == Location::Header {
        sent.eq_ignore_ascii_case(declared)
    } else {
        sent == declared
    }
}

/// The pairs that carry a parameter.
pub fn own<'p>(catalog: &Catalog, parameter: &Parameter, sent: &'p [Pair]) -> Vec<&'p Pair> {
    let Parameter { name, location, .. } = parameter;
    let is_query = *location == Location::Query;
    let is_bracketed =
        |key: &str| is_query && key.strip_prefix(name).is_some_and(|rest| rest.starts_with('['));
    let own = sent
        .iter()
        .filter(|(key, _)| is_named(*location, key, name) || is_bracketed(key))
        .collect_vec();
    let target = Target::new(catalog, vec![&parameter.schema]);
    if own.is_empty() && is_query && parameter.explodes && target.names(Kind::Object) {
        // An exploded object has no name of its own: its members stand among the parameters.
        let declared =
            target.schemas.iter().flat_map(|schema| members(&schema["properties"])).collect_vec();
        let is_member = |key| declared.is_empty() || declared.iter().any(|(name, _)| *name == key);
        return sent.iter().filter(|(key, _)| is_member(key)).collect();
    }
    own
}

pub fn check(
    catalog: &Catalog,
    parameter: &Parameter,
    own: &[&Pair],
    rule: Rule,
    place: &str,
) -> Vec<Problem> {
    if parameter.may_be_empty && own.iter().all(|(_, text)| text.is_empty()) {
        return Vec::new();
    }
    match read(&Target::new(catalog, vec![&parameter.schema]), parameter, own) {
        Some(value) => {
            Conformance::of_request(catalog, rule).check(&parameter.schema, &value, place)
        }
        None => {
            vec![rule.at(place, format!("`{}` is not written in the declared style", own[0].1))]
        }
    }
}

fn read(target: &Target, parameter: &Parameter, own: &[&Pair]) -> Option<Value> {
    let Parameter { name, location, style, explodes, .. } = parameter;
    if own.iter().any(|(key, _)| !is_named(*location, key, name)) {
        let relative = |key: &'_ str| {
            key.strip_prefix(name).filter(|rest| rest.starts_with('[')).unwrap_or(key).to_owned()
        };
        let pairs = own.iter().map(|(key, text)| (relative(key), text.clone())).collect_vec();
        return Some(target.form(&pairs));
    }
    let texts = own.iter().map(|(_, text)| text.as_str()).collect_vec();
    let is_repeated = *location == Location::Query && (*explodes || texts.len() > 1);
    if is_repeated && *style != Style::Json && (texts.len() > 1 || !target.names(Kind::Object)) {
        return Some(target.repeated(&texts));
    }
    let whole = texts.join(",");
    let (text, separator) = match style {
        Style::Json => return serde_json::from_str(&whole).ok(),
        Style::Label => (whole.strip_prefix('.')?, if *explodes { '.' } else { ',' }),
        Style::Matrix => (whole.strip_prefix(';')?, if *explodes { ';' } else { ',' }),
        Style::Delimited(separator) => (whole.as_str(), *separator),
        Style::DeepObject => (whole.as_str(), ','),
    };
    let label = format!("{name}=");
    let unlabelled = |text: &'_ str| {
        text.strip_prefix(&label).filter(|_| *style == Style::Matrix).unwrap_or(text).to_owned()
    };
    let pieces = text.split(separator).map(|piece| unlabelled(piece.trim())).collect_vec();
    Some(if target.names(Kind::Array) {
        target.repeated(&pieces.iter().map(String::as_str).collect_vec())
    } else if target.names(Kind::Object) && !target.names(Kind::String) {
        let assigned = pieces
            .iter()
            .map(|piece| piece.split_once('=').map(|(k, v)| (k.to_owned(), v.to_owned())));
        let alternating =
            || (pieces.len() % 2 == 0).then(|| pieces.iter().cloned().tuples().collect_vec());
        target.form(&assigned.collect::<Option<Vec<_>>>().or_else(alternating)?)
    } else {
        target.scalar(&unlabelled(text))
    })
}

/// The schemas that may describe the value that some text stands for.
pub struct Target<'a> {
    catalog: &'a Catalog,
    roots: Vec<&'a Value>,
    schemas: Vec<&'a Value>,
}

impl<'a> Target<'a> {
    pub fn new(catalog: &'a Catalog, roots: Vec<&'a Value>) -> Self {
        Self { catalog, schemas: catalog.possible(roots.iter().copied()), roots }
    }

    fn names(&self, kind: Kind) -> bool {
        self.schemas
            .iter()
            .any(|it| kind.is_named_by(it) || (it["type"].is_null() && kind.is_suggested_by(it)))
    }

    fn item(&self, index: usize) -> Self {
        Self::new(self.catalog, self.schemas.iter().filter_map(|it| item(it, index)).collect())
    }

    /// The text read as JSON if that suits the schema, and otherwise as a string.
    pub fn scalar(&self, text: &str) -> Value {
        let is_accepted = |value: &Value| {
            let errors = |root: &&Value| {
                Conformance::of_request(self.catalog, Rule::ParameterInvalid).check(root, value, "")
            };
            self.roots.iter().any(|root| errors(root).is_empty())
        };
        let string = Value::from(text);
        let parsed =
            serde_json::from_str(text).ok().or_else(|| Some(text.parse::<i64>().ok()?.into()));
        let is_meant = |value: &Value| self.names(Kind::of(value)) && !self.names(Kind::String);
        parsed
            .filter(|value: &Value| !value.is_string())
            .filter(|value| is_meant(value) || (is_accepted(value) && !is_accepted(&string)))
            .unwrap_or(string)
    }

    fn repeated(&self, texts: &[&str]) -> Value {
        if let [text] = texts {
            let value = self.scalar(text);
            if value.is_array() || !self.names(Kind::Array) {
                return value;
            }
        }
        texts.iter().enumerate().map(|(index, text)| self.item(index).scalar(text)).collect()
    }

    /// Reads fields whose names may be repeated, or nested as in `a[b]` and `a[]`.
    pub fn form(&self, pairs: &[Pair]) -> Value {
        let steps = |key: &'_ str| {
            key.split(['[', ']']).filter(|step| !step.is_empty()).map(str::to_owned).collect_vec()
        };
        let is_declared =
            |key: &str| self.schemas.iter().any(|schema| schema["properties"].get(key).is_some());
        let fields = pairs.iter().map(|(key, text)| {
            let steps =
                Some(steps(key)).filter(|steps| steps.len() <= MAX_NESTING && !is_declared(key));
            (steps.unwrap_or_else(|| vec![key.clone()]), text.as_str())
        });
        let fields = fields.collect_vec();
        self.nested(fields.iter().map(|(steps, text)| (steps.as_slice(), *text)).collect())
    }

    fn nested(&self, fields: Vec<(&[String], &str)>) -> Value {
        if !fields.is_empty() && fields.iter().all(|(steps, _)| steps.is_empty()) {
            return self.repeated(&fields.iter().map(|(_, text)| *text).collect_vec());
        }
        let inner =
            fields.iter().filter_map(|(steps, text)| Some((steps.first()?, (&steps[1..], *text))));
        let groups = inner.into_group_map();
        if self.names(Kind::Array) && groups.keys().all(|key| key.parse::<usize>().is_ok()) {
            let ordered = groups.into_iter().sorted_by_key(|(key, _)| key.parse::<usize>().ok());
            return ordered
                .enumerate()
                .map(|(index, (_, fields))| self.item(index).nested(fields))
                .collect();
        }
        let member = |(name, fields): (&String, _)| {
            let schemas = self.schemas.iter().flat_map(|schema| self.catalog.member(schema, name));
            (name.clone(), Self::new(self.catalog, schemas.collect()).nested(fields))
        };
        groups.into_iter().map(member).collect::<Map<_, _>>().into()
    }
}

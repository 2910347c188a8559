//! Which requests a fixture's request stands for.

use contract_model::fixture::{self, Fields, Fragment, Known, fragments};
use itertools::Itertools;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use url::form_urlencoded;

use super::{Literalness, Pattern, index::leaves};
use crate::{
    Mismatch,
    http::{Request, form_value},
    names::member,
    secrets::is_sensitive,
};

/// A fixture's request, in which a reference stands for anything.
pub struct Template {
    pub request: fixture::Request,
    pub known: Known,
}

impl Template {
    fn fragments<'t>(&self, text: &'t str) -> Vec<Fragment<'t>> {
        fragments(text, |group| self.known.is_group(group))
    }

    /// The path's segments, decoded and with their placeholders filled.
    fn segments(&self) -> impl Iterator<Item = String> {
        self.path().split('/').map(|segment| {
            let params = self.request.params.iter();
            params.fold(decoded(segment), |it, (name, value)| {
                it.replace(&format!("{{{name}}}"), &value.0)
            })
        })
    }

    pub(super) fn literalness(&self) -> Literalness {
        let path = self.segments().join("/");
        let lengths = self.fragments(&path).into_iter().map(|fragment| match fragment {
            Fragment::Text(text) => Some(text.len()),
            _ => None,
        });
        match lengths.collect_vec() {
            lengths if lengths.contains(&None) => {
                Literalness::Bytes(lengths.iter().flatten().sum())
            }
            _ => Literalness::Whole,
        }
    }

    fn query(&self) -> Value {
        form(&self.request.query, self.request.path.split_once('?').unwrap_or_default().1)
    }

    fn fits(&self, template: &str, actual: &str) -> bool {
        // The texts between the references.
        let mut texts = vec![String::new()];
        for fragment in self.fragments(template) {
            match (fragment, texts.last_mut()) {
                (Fragment::Text(text), Some(last)) => last.push_str(text),
                _ => texts.push(String::new()),
            }
        }
        let [first, middle @ .., last] = &texts[..] else { return texts[0] == actual };
        let inner = actual.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
        let skip = |rest: &'_ str, text: &String| rest.find(text).map(|at| at + text.len());
        inner.is_some_and(|it| {
            middle.iter().try_fold(it, |it, text| Some(&it[skip(it, text)?..])).is_some()
        })
    }

    /// Adds the places at which two values differ, each with its cause.
    fn compare(
        &self,
        at: String,
        expected: &Value,
        actual: &Value,
        found: &mut Vec<(String, String)>,
    ) {
        let is_any = |text| matches!(self.fragments(text)[..], [Fragment::Reference { .. }]);
        match (expected, actual) {
            (Value::Object(expected), Value::Object(actual)) => {
                for name in expected.keys().chain(actual.keys()).unique() {
                    let at = format!("{at}{}", member(name));
                    match (expected.get(name), actual.get(name)) {
                        (Some(expected), Some(actual)) => self.compare(at, expected, actual, found),
                        (Some(_), None) => found.push((at, "is missing".to_owned())),
                        _ => found.push((at, "is not in the contract".to_owned())),
                    }
                }
            }
            (Value::Array(expected), Value::Array(actual)) if expected.len() == actual.len() => {
                for (index, (expected, actual)) in expected.iter().zip(actual).enumerate() {
                    self.compare(format!("{at}[{index}]"), expected, actual, found);
                }
            }
            (Value::String(text), _) if is_any(text) => {}
            (Value::String(text), Value::String(actual)) if self.fits(text, actual) => {}
            (Value::Number(a), Value::Number(b)) if a == b => {}
            (Value::Number(a), Value::Number(b))
                if (a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64() => {}
            (Value::Null | Value::Bool(_), _) if expected == actual => {}
            _ => found.push((at, format!("expected {expected} but was {actual}"))),
        }
    }
}

fn decoded(segment: &str) -> String {
    percent_decode_str(segment).decode_utf8_lossy().into_owned()
}

/// Fields as [`form_value`] gives them, together with those that are encoded already.
fn form(fields: &Fields, encoded: &str) -> Value {
    let pairs = fields.iter().flat_map(|(name, all)| all.iter().map(move |one| (name, &one.0)));
    form_value(
        form_urlencoded::Serializer::new(encoded.to_owned())
            .extend_pairs(pairs)
            .finish()
            .as_bytes(),
    )
}

impl Pattern for Template {
    fn path(&self) -> &str {
        self.request.path.split('?').next().unwrap_or_default()
    }

    fn fits_path(&self, path: &str) -> bool {
        let mut pairs = self.segments().zip_longest(path.split('/'));
        pairs.all(|pair| pair.both().is_some_and(|(own, it)| self.fits(&own, &decoded(it))))
    }

    fn words(&self) -> Vec<String> {
        let values = self.request.body.iter().flat_map(leaves).chain(leaves(&self.query()));
        self.segments().chain(values).filter(|word| !word.contains('$')).collect()
    }

    fn differences(&self, Request { url, content, .. }: &Request) -> Vec<Mismatch> {
        let (expected, mut all) = (&self.request, Vec::new());
        let mut compare = |attribute, root: &str, expected: Value, actual: Value| {
            let mut found = Vec::new();
            self.compare(root.to_owned(), &expected, &actual, &mut found);
            let found = found.into_iter();
            all.extend(
                found
                    .map(|(at, cause)| Mismatch::new(attribute, at.trim_start_matches('.'), cause)),
            );
        };
        compare("query", "", self.query(), form_value(url.query().unwrap_or_default().as_bytes()));
        let text = || String::from_utf8_lossy(&content.body).into();
        let body = match expected {
            fixture::Request { body: Some(json), .. } => {
                Some((json.clone(), content.value().ok().flatten().unwrap_or_else(text)))
            }
            fixture::Request { text: Some(written), .. } => Some((json!(written), text())),
            fixture::Request { form: Some(it), .. } => {
                Some((form(it, ""), form_value(&content.body)))
            }
            _ => None,
        };
        body.into_iter().for_each(|(expected, actual)| compare("body", "$", expected, actual));
        for (name, lines) in &expected.headers {
            let (name, wanted) = (name.to_lowercase(), lines.iter().map(|it| &it.0).join(", "));
            let plain = content.media_type().filter(|_| name == "content-type");
            let cause = match content.header(&name) {
                Some(actual) if self.fits(&wanted, &actual) || plain.as_ref() == Some(&wanted) => {
                    continue;
                }
                Some(_) if is_sensitive(&name) => "has another value".to_owned(),
                Some(actual) => format!("expected {wanted:?} but was {actual:?}"),
                None => "is missing".to_owned(),
            };
            all.push(Mismatch::new("header", name, cause));
        }
        all
    }
}

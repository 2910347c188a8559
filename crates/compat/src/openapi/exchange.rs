//! What a contract of either kind asks for, in the terms that a document can speak to.

use contract_model::schema::Schemas;
use serde_json::Value;

use super::{Problem, media::MediaType};

/// Names and values, in which a name may be repeated.
pub type Pairs = Vec<(String, String)>;

/// An interaction, a scenario or a sequence.
pub struct Expectation<'c> {
    pub description: String,
    pub exchanges: Vec<Exchange<'c>>,
    /// The other requests that it makes, which hold values that only a run fills in.
    pub calls: Vec<Exchange<'c>>,
    /// Why a document cannot settle it.
    pub doubt: Option<Problem>,
}

#[derive(Default)]
pub struct Exchange<'c> {
    /// In upper case.
    pub method: String,
    pub path: String,
    pub query: Pairs,
    pub request: Message,
    /// Whether the verifier's settings add headers to the request.
    pub has_hidden_headers: bool,
    /// Whether the request has values that only a run fills in.
    pub has_references: bool,
    /// Any of these will do.
    pub statuses: Vec<u16>,
    pub response: Message,
    /// Response headers whose values need only match a pattern.
    pub patterned_headers: Pairs,
    pub schema: Option<(Value, &'c Schemas)>,
    pub matchers: Vec<Matcher>,
}

#[derive(Default)]
pub struct Message {
    pub headers: Pairs,
    pub body: Option<Body>,
}

pub enum Body {
    Json(Value),
    Text(String),
    /// The fields of a form. A file is an empty text.
    Fields(Pairs),
    Binary,
}

/// What a pact demands of the values at a path of the response body.
pub struct Matcher {
    /// Names and indexes, or `*` for any.
    pub path: Vec<String>,
    /// A JSON Schema.
    pub demand: Value,
}

impl Message {
    pub fn header(&self, name: &str) -> Option<String> {
        let values = self.headers.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name));
        values.map(|(_, value)| value.clone()).reduce(|all, value| format!("{all},{value}"))
    }

    pub fn content_type(&self) -> Option<MediaType> {
        self.header("content-type").map(|name| MediaType::new(&name))
    }

    pub fn imply_content_type(&mut self, name: &str) {
        if self.header("content-type").is_none() {
            self.headers.push(("content-type".to_owned(), name.to_owned()));
        }
    }

    pub fn cookies(&self) -> Pairs {
        let headers = self.headers.iter().filter(|(name, _)| name.eq_ignore_ascii_case("cookie"));
        let cookies =
            headers.flat_map(|(_, all)| all.split(';')).filter_map(|c| c.split_once(['=', ':']));
        cookies.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())).collect()
    }
}

impl Exchange<'_> {
    pub fn pattern_for(&self, header: &str) -> Option<&str> {
        let found =
            self.patterned_headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(header));
        found.map(|(_, pattern)| pattern.as_str())
    }

    /// Sets the path, and takes any query in it.
    pub fn set_target(&mut self, target: &str) {
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        path.clone_into(&mut self.path);
        self.query.extend(form_pairs(query));
    }
}

pub fn form_pairs(text: &str) -> Pairs {
    url::form_urlencoded::parse(text.as_bytes()).into_owned().collect()
}

/// The pairs of a map whose values are single or in lists.
pub fn pairs(map: &Value) -> Pairs {
    let mut pairs = Pairs::new();
    for (name, value) in crate::shape::members(map) {
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        pairs.extend(values.iter().map(|value| (name.clone(), text(value))));
    }
    pairs
}

pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

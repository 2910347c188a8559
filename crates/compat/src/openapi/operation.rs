//! What a provider says of one operation, in whichever version of OpenAPI. Schemas are bundled.

use std::{collections::BTreeMap, fmt};

use serde_json::Value;

use super::media::MediaType;

#[derive(Debug)]
pub struct Operation {
    /// In upper case.
    pub method: String,
    pub template: String,
    /// The paths of its servers, without a final slash.
    pub prefixes: Vec<String>,
    pub parameters: Vec<Parameter>,
    pub body: Content,
    pub needs_body: bool,
    /// By `200`, `2XX` or `DEFAULT`.
    pub responses: BTreeMap<String, Response>,
    /// A request needs all the credentials of any one entry.
    pub security: Vec<Vec<Credential>>,
    pub extensions: Vec<(String, Value)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Location {
    Path,
    Query,
    Header,
    Cookie,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub location: Location,
    pub is_required: bool,
    pub may_be_empty: bool,
    pub style: Style,
    pub explodes: bool,
    pub schema: Value,
}

/// How a value is written as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Delimited(char),
    Label,
    Matrix,
    DeepObject,
    Json,
}

#[derive(Debug)]
pub struct Response {
    pub headers: Vec<Parameter>,
    pub content: Content,
}

pub type Content = Vec<Representation>;

#[derive(Debug)]
pub struct Representation {
    pub media_type: MediaType,
    pub schema: Option<Value>,
}

#[derive(Debug)]
pub enum Credential {
    /// An `Authorization` header with this scheme.
    Http(String),
    Key(Location, String),
    /// OAuth 2 or OpenID Connect.
    Token,
    /// Mutual TLS, which no contract shows.
    Certificate,
}

impl Operation {
    /// The response for a status, with its key. A `default` beside declared successes is for errors.
    pub fn response(&self, status: u16) -> Option<(&String, &Response)> {
        let is_unlisted_success =
            status / 100 == 2 && self.responses.keys().any(|key| key.starts_with('2'));
        [status.to_string(), format!("{}XX", status / 100)]
            .into_iter()
            .chain((!is_unlisted_success).then(|| "DEFAULT".to_owned()))
            .find_map(|key| self.responses.get_key_value(&key))
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.template)
    }
}

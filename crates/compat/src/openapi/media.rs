use std::fmt;

use itertools::Itertools;

/// A media type or a range of them, such as `application/json; version=2` or `image/*`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MediaType {
    essence: String,
    parameters: Vec<(String, String)>,
}

impl MediaType {
    pub const JSON: &str = "application/json";
    pub const FORM: &str = "application/x-www-form-urlencoded";
    pub const MULTIPART: &str = "multipart/form-data";

    pub fn new(text: &str) -> Self {
        let mut parts = text.split(';');
        let essence = parts.next().unwrap_or_default().trim().to_lowercase();
        let parameters = parts.filter_map(|part| part.split_once('='));
        let parameters = parameters.map(|(name, value)| {
            (name.trim().to_lowercase(), value.trim().trim_matches('"').to_owned())
        });
        Self { essence, parameters: parameters.collect() }
    }

    /// The ranges that an `Accept` header admits.
    pub fn accepted(header: &str) -> Vec<Self> {
        let is_refused =
            |range: &Self| range.parameter("q").and_then(|q| q.parse().ok()) == Some(0.0);
        header.split(',').map(Self::new).filter(|range| !is_refused(range)).collect()
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn is(&self, essence: &str) -> bool {
        self.essence == essence
    }

    pub fn is_json(&self) -> bool {
        self.essence.ends_with("/json") || self.essence.ends_with("+json")
    }

    pub fn is_range(&self) -> bool {
        self.essence.contains('*')
    }

    /// How closely two types agree, or none if they do not.
    pub fn likeness(&self, other: &Self) -> Option<usize> {
        let covers = |range: &Self, other: &Self| match range.essence.split_once('*') {
            Some(("", _)) => true,
            Some((start, end)) => other.essence.starts_with(start) && other.essence.ends_with(end),
            None => range.essence == other.essence,
        };
        let shared = (self.parameters.iter())
            .filter(|(name, _)| !["charset", "boundary", "q"].contains(&name.as_str()))
            .filter_map(|(name, value)| Some(other.parameter(name)?.eq_ignore_ascii_case(value)))
            .collect_vec();
        let wildcards = self.essence.matches('*').count() + other.essence.matches('*').count();
        ((covers(self, other) || covers(other, self)) && !shared.contains(&false))
            .then(|| 100 * 4_usize.saturating_sub(wildcards) + shared.len())
    }
}

impl fmt::Display for MediaType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.essence)?;
        self.parameters.iter().try_for_each(|(name, value)| write!(f, ";{name}={value}"))
    }
}

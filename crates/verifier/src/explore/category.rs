//! What an operation does to the provider's data, judged by its method and its path.

use serde::Deserialize;

use crate::http::is_safe;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Constructor,
    Mutator,
    Observer,
    Destructor,
    Utility,
}

const UTILITIES: [&str; 16] = [
    "auth", "callback", "clear", "health", "healthz", "login", "logout", "metrics", "oauth",
    "ping", "purge", "reset", "restart", "setup", "shutdown", "token",
];
const QUERIES: [&str; 4] = ["count", "query", "search", "validate"];

/// A template without the names of its placeholders or a final slash: `/boards/{}/cards`.
pub fn route(template: &str) -> String {
    let unnamed = template.split('{').map(|piece| piece.split_once('}').map_or(piece, |it| it.1));
    Vec::from_iter(unnamed).join("{}").trim_end_matches('/').to_owned()
}

pub fn is_within(route: &str, outer: &str) -> bool {
    route.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The route of a collection's members: below it, or else at the top under the same name.
pub fn member_route(collection: &str, all: &[(String, String)]) -> Option<String> {
    let nested = format!("{collection}/{{}}");
    if all.iter().any(|(_, route)| is_within(route, &nested)) {
        return Some(nested);
    }
    let ending = &nested[collection.rfind('/')?..];
    let is_flat = |route: &&String| route.strip_suffix(ending).is_some_and(|it| !it.contains('{'));
    all.iter().map(|(_, route)| route).find(is_flat).filter(|_| collection.contains('{')).cloned()
}

impl Category {
    /// `all` holds each operation's method and route.
    pub fn of(method: &str, route: &str, all: &[(String, String)]) -> Self {
        let is_among = |words: &[&str], segment: &str| words.contains(&&*segment.to_lowercase());
        let (collection, last) = route.rsplit_once('/').unwrap_or_default();
        let has_id = route.contains('{');
        let is_posted = |(method, other): &(String, String)| {
            method == "POST" && member_route(other, all).is_some_and(|it| it == route)
        };
        match method {
            _ if !has_id && route.split('/').any(|it| is_among(&UTILITIES, it)) => Self::Utility,
            _ if is_safe(method) => Self::Observer,
            "POST" if is_among(&QUERIES, last) => Self::Observer,
            "POST" if last != "{}" && member_route(route, all).is_some() => Self::Constructor,
            "PUT" if last == "{}" && !collection.is_empty() && !all.iter().any(is_posted) => {
                Self::Constructor
            }
            "DELETE" if last == "{}" => Self::Destructor,
            // It would delete what others have made.
            "DELETE" if !has_id => Self::Utility,
            _ => Self::Mutator,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Category::*, *};

    #[test]
    fn only_whole_segments_count() {
        let cases = [
            ("POST /authors", Constructor),
            ("PUT /authors/{id}", Mutator),
            ("DELETE /authors/{name}/", Destructor),
            ("POST /authors/{id}/presets", Constructor),
            ("GET /presets/{id}", Observer),
            ("POST /authors/{id}/reset", Mutator),
            ("POST /authors/search", Observer),
            ("POST /research", Mutator),
            ("PUT /files/{name}", Constructor),
            ("POST /auth/session", Utility),
            ("DELETE /authors", Utility),
        ];
        let parts = cases.map(|(line, _)| line.split_once(' ').unwrap());
        let all = parts.map(|(method, template)| (method.to_owned(), route(template)));
        for ((line, expected), (method, route)) in cases.iter().zip(&all) {
            assert_eq!(Category::of(method, route, &all), *expected, "{line}");
        }
    }
}

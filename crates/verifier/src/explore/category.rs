//! What an operation does to the provider's data, judged by its method and its path.

use std::collections::{HashMap, HashSet};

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

/// A route, and each one that it is within, from the longest.
pub fn outwards(route: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(route), |route| Some(route.rsplit_once('/')?.0))
}

/// What all the operations' routes say of one another.
#[derive(Default)]
pub struct Routes<'a> {
    /// Those that some operation is within.
    inhabited: HashSet<&'a str>,
    /// The first route with a single id for each ending, such as `/cards/{}`.
    flat: HashMap<&'a str, &'a str>,
    /// Those of the things that a `POST` creates.
    posted: HashSet<String>,
}

impl<'a> Routes<'a> {
    /// From each operation's method and route.
    pub fn new(all: &'a [(String, String)]) -> Self {
        let mut routes = Self::default();
        for (_, route) in all {
            routes.inhabited.extend(outwards(route));
            let collection = route.strip_suffix("/{}").filter(|it| !it.contains('{'));
            if let Some(start) = collection.and_then(|it| it.rfind('/')) {
                routes.flat.entry(&route[start..]).or_insert(route);
            }
        }
        let posts = all.iter().filter(|(method, _)| method == "POST");
        Self { posted: posts.filter_map(|(_, route)| routes.member(route)).collect(), ..routes }
    }

    /// The route of a collection's members: below it, or else at the top under the same name.
    pub fn member(&self, collection: &str) -> Option<String> {
        let nested = format!("{collection}/{{}}");
        if self.inhabited.contains(&*nested) {
            return Some(nested);
        }
        let flat = self.flat.get(&nested[collection.rfind('/')?..])?;
        collection.contains('{').then(|| (*flat).to_owned())
    }
}

impl Category {
    pub fn of(method: &str, route: &str, all: &Routes) -> Self {
        let is_among = |words: &[&str], segment: &str| words.contains(&&*segment.to_lowercase());
        let (collection, last) = route.rsplit_once('/').unwrap_or_default();
        let has_id = route.contains('{');
        match method {
            _ if !has_id && route.split('/').any(|it| is_among(&UTILITIES, it)) => Self::Utility,
            _ if is_safe(method) => Self::Observer,
            "POST" if is_among(&QUERIES, last) => Self::Observer,
            "POST" if last != "{}" && all.member(route).is_some() => Self::Constructor,
            "PUT" if last == "{}" && !collection.is_empty() && !all.posted.contains(route) => {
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
            assert_eq!(Category::of(method, route, &Routes::new(&all)), *expected, "{line}");
        }
    }
}

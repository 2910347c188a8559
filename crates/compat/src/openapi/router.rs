//! Finds the operations whose path templates fit a path.

use std::collections::{BTreeSet, HashMap};

use percent_encoding::percent_decode_str;

use super::operation::Operation;

#[derive(Debug, Default)]
pub struct Router {
    root: Node,
    prefixes: BTreeSet<String>,
}

/// A tree of segments in lower case, which narrows the search. Templates have the last word.
#[derive(Debug, Default)]
struct Node {
    /// A segment with a placeholder is under `None`.
    children: HashMap<Option<String>, Node>,
    operations: Vec<usize>,
}

pub struct Route<'d> {
    pub operation: &'d Operation,
    /// The values of the placeholders, by name.
    pub values: Vec<(String, String)>,
    /// False if the path differs in letter case or in a final slash.
    pub is_exact: bool,
}

impl Router {
    pub fn new(operations: &[Operation]) -> Self {
        let mut router = Self::default();
        for (index, operation) in operations.iter().enumerate() {
            let key =
                |segment: &str| (!segment.contains('{')).then(|| decoded(segment).to_lowercase());
            let node = segments(&operation.template).fold(&mut router.root, |node, segment| {
                node.children.entry(key(segment)).or_default()
            });
            node.operations.push(index);
            router.prefixes.extend(operation.prefixes.iter().filter(|it| !it.is_empty()).cloned());
        }
        router
    }

    /// Of any method, with or without a server's prefix. The most literal template comes first.
    pub fn routes<'d>(&self, operations: &'d [Operation], path: &str) -> Vec<Route<'d>> {
        let path = format!("/{}", path.strip_prefix('/').unwrap_or(path));
        let mut routes = Vec::new();
        for prefix in self.prefixes.iter().rev().map(Some).chain([None]) {
            let rest = path.strip_prefix(prefix.map_or("", String::as_str));
            let Some(rest) = rest.filter(|rest| rest.is_empty() || rest.starts_with('/')) else {
                continue;
            };
            let nodes = segments(rest).fold(vec![&self.root], |nodes, segment| {
                let keys = [Some(decoded(segment).to_lowercase()), None];
                nodes
                    .iter()
                    .flat_map(|node| keys.iter().filter_map(|key| node.children.get(key)))
                    .collect()
            });
            let found =
                nodes.iter().flat_map(|node| &node.operations).map(|index| &operations[*index]);
            let served =
                found.filter(|found| prefix.is_none_or(|prefix| found.prefixes.contains(prefix)));
            routes.extend(served.filter_map(|operation| Route::new(operation, rest)));
        }
        routes.sort_by_key(|route| {
            (!route.is_exact, route.values.iter().map(|(_, v)| v.len()).sum::<usize>())
        });
        routes
    }
}

impl<'d> Route<'d> {
    fn new(operation: &'d Operation, path: &str) -> Option<Self> {
        let has_slash = |path: &str| path.len() > 1 && path.ends_with('/');
        let is_exact = has_slash(path) == has_slash(&operation.template);
        let mut route = Self { operation, values: Vec::new(), is_exact };
        for (template, segment) in segments(&operation.template).zip(segments(path)) {
            if template.contains('{') {
                route.values.extend(placeholders(template, &decoded(segment))?);
            } else {
                route.is_exact &= decoded(template) == decoded(segment);
            }
        }
        Some(route)
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.strip_prefix('/').unwrap_or(path).split_terminator('/')
}

fn decoded(segment: &str) -> std::borrow::Cow<'_, str> {
    percent_decode_str(segment).decode_utf8_lossy()
}

/// Fits one segment to a template such as `{name}.{format}`, from the right.
fn placeholders(template: &str, segment: &str) -> Option<Vec<(String, String)>> {
    let (mut template, end) = template.rsplit_once('}')?;
    let (mut rest, mut values) = (segment.strip_suffix(end)?, Vec::new());
    loop {
        let (before, name) = template.rsplit_once('{')?;
        let earlier = before.rsplit_once('}');
        let (left, value) = match earlier {
            Some((_, between)) => rest.rsplit_once(between)?,
            None => ("", rest.strip_prefix(before)?),
        };
        // Some documents write the style into the name, as in `{.id*}`.
        let name = name.trim_matches(['.', ';', '*', '+']).to_owned();
        values.push((name, Some(value).filter(|value| !value.is_empty())?.to_owned()));
        match earlier {
            Some((earlier, _)) => (template, rest) = (earlier, left),
            None => return Some(values),
        }
    }
}

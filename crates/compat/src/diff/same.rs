//! Whether two schemas are written alike, whatever their definitions are numbered.

use std::collections::{HashMap, hash_map::Entry};

use serde_json::Value;

use crate::{
    bundle::keywords::{APPLICATORS, HINTS, MAPS},
    shape::{Catalog, members},
};

const MAX_STEPS: usize = 2_000_000;

type Pair<'a> = (&'a Value, &'a Value);
type Key = (*const Value, *const Value);

#[derive(Default)]
pub struct Sameness {
    known: HashMap<Key, bool>,
    steps: usize,
}

impl Sameness {
    pub fn holds<'a>(&mut self, catalogs: [&'a Catalog; 2], pair: Pair<'a>) -> bool {
        let mut parents: HashMap<Key, Option<Key>> = HashMap::new();
        let mut unvisited = vec![(pair, None)];
        while let Some((pair, parent)) = unvisited.pop() {
            let key: Key = (pair.0, pair.1);
            let Entry::Vacant(entry) = parents.entry(key) else { continue };
            entry.insert(parent);
            self.steps += 1;
            let inner = match self.known.get(&key) {
                Some(true) => continue,
                None if self.steps < MAX_STEPS => inner_pairs(catalogs, pair),
                _ => None,
            };
            let Some(inner) = inner else {
                let differing = std::iter::successors(Some(key), |key| parents[key]);
                self.known.extend(differing.skip(1).map(|key| (key, false)));
                return false;
            };
            unvisited.extend(inner.into_iter().map(|pair| (pair, Some(key))));
        }
        self.known.extend(parents.into_keys().map(|key| (key, true)));
        true
    }

    /// Whether two schemas are alike in one keyword, or both lack it.
    pub fn holds_for<'a>(
        &mut self,
        catalogs: [&'a Catalog; 2],
        pair: Pair<'a>,
        keyword: &str,
    ) -> bool {
        keyword_pairs(catalogs, pair, keyword)
            .is_some_and(|pairs| pairs.into_iter().all(|pair| self.holds(catalogs, pair)))
    }
}

/// The pairs that must be alike for this one to be; none if it differs in itself.
fn inner_pairs<'a>(catalogs: [&'a Catalog; 2], (a, b): Pair<'a>) -> Option<Vec<Pair<'a>>> {
    if !a.is_object() || !b.is_object() {
        return (a == b).then(Vec::new);
    }
    let keywords = |schema| members(schema).map(|(k, _)| k.as_str()).filter(|k| !HINTS.contains(k));
    if !keywords(a).eq(keywords(b)) {
        return None;
    }
    keywords(a).try_fold(Vec::new(), |mut pairs, keyword| {
        pairs.extend(keyword_pairs(catalogs, (a, b), keyword)?);
        Some(pairs)
    })
}

fn keyword_pairs<'a>(
    catalogs: [&'a Catalog; 2],
    (a, b): Pair<'a>,
    keyword: &str,
) -> Option<Vec<Pair<'a>>> {
    if keyword == "$ref" {
        return match (catalogs[0].target(a), catalogs[1].target(b)) {
            (Some(a), Some(b)) => Some(vec![(a, b)]),
            _ => (a["$ref"] == b["$ref"]).then(Vec::new),
        };
    }
    match (a.get(keyword), b.get(keyword)) {
        (Some(Value::Object(a)), Some(Value::Object(b))) if MAPS.contains(&keyword) => {
            a.keys().eq(b.keys()).then(|| a.values().zip(b.values()).collect())
        }
        (Some(Value::Array(a)), Some(Value::Array(b))) if APPLICATORS.contains(&keyword) => {
            (a.len() == b.len()).then(|| a.iter().zip(b).collect())
        }
        (Some(a), Some(b)) if APPLICATORS.contains(&keyword) => Some(vec![(a, b)]),
        (a, b) => (a == b).then(Vec::new),
    }
}

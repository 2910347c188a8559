//! What differs between two documents, with both values at each place.

use contract_model::json::Json;
use itertools::{EitherOrBoth, Itertools};

use super::{
    cases::{self, Case, Source},
    json::{members, pretty},
};

const MOST_CHANGES: usize = 200;

pub struct Change {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Default)]
pub struct Changes {
    pub shown: Vec<Change>,
    pub untold: usize,
}

impl Changes {
    pub fn between(old: Option<&Json>, new: Option<&Json>) -> Self {
        let mut changes = Self::default();
        changes.compare(old, new, "");
        changes
    }

    fn compare(&mut self, old: Option<&Json>, new: Option<&Json>, path: &str) {
        match (old, new) {
            _ if old == new => {}
            (Some(Json::Array(old)), Some(Json::Array(new))) => {
                for index in 0..old.len().max(new.len()) {
                    self.compare(old.get(index), new.get(index), &format!("{path}[{index}]"));
                }
            }
            (Some(old @ Json::Object(_)), Some(new @ Json::Object(_))) => {
                let [old, new] = [old, new].map(|it| members(it).sorted_by_key(|(key, _)| *key));
                for sides in old.merge_join_by(new, |a, b| a.0.cmp(b.0)) {
                    let key = sides.clone().into_left().0;
                    let (old, new) = sides.map_any(|it| it.1, |it| it.1).left_and_right();
                    // The broker gives each interaction an id from its content.
                    if (path, key) != ("", "_id") {
                        self.compare(old, new, &format!("{path}.{key}"));
                    }
                }
            }
            _ if old.map(Json::canonical) == new.map(Json::canonical) => {}
            _ if self.shown.len() == MOST_CHANGES => self.untold += 1,
            _ => self.shown.push(Change {
                path: path.trim_start_matches('.').to_owned(),
                before: old.map(pretty),
                after: new.map(pretty),
            }),
        }
    }
}

/// One case of a contract, or its schemas.
pub struct Difference {
    pub word: &'static str,
    pub title: String,
    /// What was added or removed.
    pub whole: Option<Case>,
    pub changes: Changes,
}

/// Takes contracts whose digests differ.
pub fn of_contracts(old: &Json, new: &Json) -> Vec<Difference> {
    let identity = |it: &Source| (it.kind, it.title(), it.states());
    let [before, after] =
        [old, new].map(|it| cases::sources(it).into_iter().sorted_by_cached_key(identity));
    let whole = |word, source: Source| Difference {
        word,
        title: source.title(),
        whole: Some(Case::of(source)),
        changes: Changes::default(),
    };
    let changed = |title, old, new| Difference {
        word: "Changed",
        title,
        whole: None,
        changes: Changes::between(old, new),
    };
    let paired = before.merge_join_by(after, |a, b| identity(a).cmp(&identity(b)));
    let cases = paired.map(|sides| match sides {
        EitherOrBoth::Left(old) => whole("Removed", old),
        EitherOrBoth::Right(new) => whole("Added", new),
        EitherOrBoth::Both(old, new) => changed(new.title(), Some(old.json), Some(new.json)),
    });
    let pinned = ["schemas", "profiles"]
        .map(|key| changed(format!("The pinned {key}"), old.get(key), new.get(key)));
    let is_any = |it: &Difference| it.whole.is_some() || !it.changes.shown.is_empty();
    let found = cases.chain(pinned).filter(is_any).collect_vec();
    // The Pact specification's version says how the same cases are matched.
    if found.is_empty() {
        vec![changed("The document".to_owned(), Some(old), Some(new))]
    } else {
        found
    }
}

//! Tells at a glance, by types and tags, that two shapes share no value.

use std::collections::HashSet;

use serde_json::Value;

use crate::shape::{Kind, Shape};

const MAX_BRANCHES: usize = 4;

pub struct Glance<'a> {
    whole: Outline<'a>,
    /// The declared members, sorted by name, and whether each is required.
    members: Vec<(&'a str, bool, Outline<'a>)>,
}

struct Outline<'a> {
    /// A bit for each kind.
    kinds: u8,
    /// Only strings are compared, since `1` and `1.0` are one number.
    strings: Option<HashSet<&'a str>>,
}

impl<'a> Glance<'a> {
    pub fn new(shape: &Shape<'a>) -> Self {
        let required = shape.required();
        let member = |name| (name, required.contains(name), Outline::new(&shape.member(name)));
        Self {
            whole: Outline::new(shape),
            members: shape.properties().into_iter().map(member).collect(),
        }
    }

    pub fn is_apart_from(&self, other: &Self) -> bool {
        let has_other_tag = |(name, is_required, member): &(&str, bool, Outline)| {
            let found = other.members.binary_search_by_key(name, |(name, ..)| name);
            found.is_ok_and(|index| {
                let (_, is_required_there, there) = &other.members[index];
                (*is_required || *is_required_there) && member.is_apart_from(there)
            })
        };
        let share_only_objects = self.whole.kinds & other.whole.kinds == 1 << Kind::Object as u8;
        self.whole.is_apart_from(&other.whole)
            || (share_only_objects && self.members.iter().any(has_other_tag))
    }
}

impl<'a> Outline<'a> {
    /// Looks into one union, since that is how a nullable tag is written.
    fn new(shape: &Shape<'a>) -> Self {
        let cases = match shape.unions.first().map(|union| union.branches.len()) {
            Some(branches @ ..=MAX_BRANCHES) => {
                (0..branches).map(|index| shape.choose(index)).collect()
            }
            _ => vec![shape.clone()],
        };
        let kinds = cases.iter().flat_map(Shape::kinds).fold(0, |all, kind| all | 1 << kind as u8);
        let of_strings = cases.iter().filter(|case| case.allows(Kind::String));
        let listed: Option<Vec<_>> = of_strings.map(Shape::values).collect();
        Self {
            kinds,
            strings: listed
                .map(|all| all.into_iter().flatten().filter_map(Value::as_str).collect()),
        }
    }

    fn is_apart_from(&self, other: &Self) -> bool {
        let shared = self.kinds & other.kinds;
        let listed = self.strings.as_ref().zip(other.strings.as_ref());
        shared == 0
            || (shared == 1 << Kind::String as u8 && listed.is_some_and(|(a, b)| a.is_disjoint(b)))
    }
}

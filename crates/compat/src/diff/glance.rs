//! Tells at a glance, by types and tags, that two shapes share no value.

use std::collections::HashSet;

use serde_json::Value;

use crate::shape::{Kind, Shape};

pub struct Glance<'a> {
    whole: Outline<'a>,
    /// A writer's required members, or a reader's declared ones, sorted by name.
    members: Vec<(&'a str, Outline<'a>)>,
}

struct Outline<'a> {
    /// A bit for each kind.
    kinds: u8,
    /// Only strings are compared, since `1` and `1.0` are one number.
    strings: Option<HashSet<&'a str>>,
}

impl<'a> Glance<'a> {
    pub fn of_writer(shape: &Shape<'a>) -> Self {
        let is_object = shape.kinds() == [Kind::Object];
        Self::new(shape, shape.required().into_iter().filter(|_| is_object))
    }

    pub fn of_reader(shape: &Shape<'a>) -> Self {
        Self::new(shape, shape.properties().into_iter())
    }

    fn new(shape: &Shape<'a>, names: impl Iterator<Item = &'a str>) -> Self {
        let members = names.map(|name| (name, Outline::new(&shape.member(name)))).collect();
        Self { whole: Outline::new(shape), members }
    }

    pub fn is_apart_from(&self, reader: &Self) -> bool {
        self.whole.is_apart_from(&reader.whole)
            || self.members.iter().any(|(name, member)| {
                let found = reader.members.binary_search_by_key(name, |(name, _)| name);
                found.is_ok_and(|index| member.is_apart_from(&reader.members[index].1))
            })
    }
}

impl<'a> Outline<'a> {
    fn new(shape: &Shape<'a>) -> Self {
        Self {
            kinds: shape.kinds().into_iter().map(|kind| 1 << kind as u8).sum(),
            strings: shape.values().map(|values| values.iter().filter_map(Value::as_str).collect()),
        }
    }

    fn is_apart_from(&self, other: &Self) -> bool {
        let shared = self.kinds & other.kinds;
        let listed = self.strings.as_ref().zip(other.strings.as_ref());
        shared == 0
            || (shared == 1 << Kind::String as u8 && listed.is_some_and(|(a, b)| a.is_disjoint(b)))
    }
}

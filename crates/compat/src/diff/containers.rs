//! The members of objects and the items of arrays.

use std::rc::Rc;

use serde_json::Value;

use super::{
    assumption::Declared,
    compare::{Comparison, Holder},
    gap::{Gaps, Step},
};
use crate::shape::{Kind, Shape, constrains, item, items, members};

impl<'a> Comparison<'a> {
    pub fn objects(&mut self, writer: &Rc<Shape<'a>>, reader: &'a Value) -> Gaps<'a> {
        let patterns = Vec::from_iter(members(&reader["patternProperties"]));
        let rest = reader.get("additionalProperties").filter(|rest| constrains(rest));
        let mut names = Vec::from_iter(members(&reader["properties"]).map(|(name, _)| &**name));
        if rest.is_some() || !patterns.is_empty() {
            let is_new = |name: &&str| reader["properties"].get(name).is_none();
            names.extend(writer.properties().into_iter().filter(is_new));
        }
        let (mut gaps, declared) = (Vec::new(), Declared::of_shape(writer));
        for name in names {
            if gaps.len() < self.max_gaps && (self.strict || declared.may_send(name)) {
                for demand in self.catalog.member(reader, name) {
                    let step = Step::Member(name.to_owned());
                    gaps.extend(self.descend(
                        (writer, &declared),
                        step,
                        writer.member(name),
                        demand,
                    ));
                }
            }
        }
        if let Some(demand) = reader.get("propertyNames") {
            gaps.extend(self.names((writer, &declared), demand));
        }
        for (pattern, demand) in &patterns {
            let promised =
                Vec::from_iter(writer.keyword("patternProperties").filter_map(|p| p.get(pattern)));
            let cases = if promised.is_empty() {
                undeclared(writer)
            } else {
                vec![(None, Shape::new(writer.catalog, promised))]
            };
            for (_, member) in cases {
                let step = Step::Undeclared(Some((*pattern).clone()));
                gaps.extend(self.descend((writer, &declared), step, member, demand));
            }
        }
        for (pattern, member) in undeclared(writer) {
            if let Some(demand) = rest
                && pattern.is_none_or(|pattern| reader["patternProperties"].get(pattern).is_none())
            {
                let step = Step::Undeclared(pattern.cloned());
                gaps.extend(self.descend((writer, &declared), step, member, demand));
            }
        }
        gaps
    }

    fn names(&mut self, holder @ (writer, _): Holder<'_, 'a>, demand: &'a Value) -> Gaps<'a> {
        let names =
            Shape::new(writer.catalog, writer.keyword("propertyNames")).and(Kind::String.schema());
        let is_closed = undeclared(writer).iter().all(|(_, member)| member.kinds().is_empty());
        let is_accepted = |name: &&str| self.catalog.accepts(demand, &(*name).into());
        if is_closed && writer.properties().iter().all(is_accepted) {
            return Vec::new();
        }
        self.descend(holder, Step::Name, names, demand)
    }

    pub fn arrays(&mut self, writer: &Rc<Shape<'a>>, reader: &'a Value) -> Gaps<'a> {
        if item(reader, 0).is_none() {
            return Vec::new();
        }
        let (_, most) = writer.counts("minItems", "maxItems");
        let distinct = writer.tuple_length().max(items(&reader["prefixItems"]).count()) + 1;
        let (mut gaps, declared) = (Vec::new(), Declared::of_shape(writer));
        for index in 0..distinct.min(most) {
            let promised = writer.item(index);
            if promised.kinds().is_empty() {
                break;
            }
            if let Some(demand) = item(reader, index) {
                gaps.extend(self.descend((writer, &declared), Step::Item(index), promised, demand));
            }
        }
        gaps
    }
}

/// The shapes that a member can have which the writer does not name, each with its name's pattern.
fn undeclared<'a>(writer: &Shape<'a>) -> Vec<(Option<&'a String>, Shape<'a>)> {
    let (patterned, plain): (Vec<&Value>, Vec<&Value>) =
        writer.parts.iter().partition(|part| part.get("patternProperties").is_some());
    let rest = |part: &'a Value| part.get("additionalProperties");
    let always = Shape::new(writer.catalog, plain.into_iter().filter_map(rest));
    let Some(part) = patterned.first() else { return vec![(None, always)] };
    let matched = members(&part["patternProperties"]);
    let mut cases =
        Vec::from_iter(matched.map(|(name, schema)| (Some(name), always.clone().and(schema))));
    cases.push((None, rest(part).into_iter().fold(always, Shape::and)));
    cases
}

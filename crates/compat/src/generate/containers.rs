use std::collections::BTreeSet;

use rand::{Rng, seq::IteratorRandom};
use serde_json::{Map, Value};

use super::{Draw, Style};
use crate::shape::{Kind, Shape, constrains, members, strings};

/// The most members or items that are made.
const MAX_SIZE: usize = 20_000;

impl Draw {
    pub(super) fn array(&mut self, shape: &Shape, style: Style, depth: usize) -> Option<Value> {
        let (least, most) = shape.counts("minItems", "maxItems");
        let mut wanted = Vec::new();
        for part in shape.parts.iter().filter(|part| part.get("contains").is_some()) {
            let times = part["minContains"].as_u64().unwrap_or(1).min(MAX_SIZE as u64);
            wanted.extend((0..times).map(|_| &part["contains"]));
        }
        let tuple = shape.tuple_length();
        let skipped = if wanted.is_empty() || style != Style::Varied { 0 } else { tuple };
        let skipped = self.random.random_range(0..=skipped);
        let needed = least.max(skipped + wanted.len()).min(most);
        let optional = match style {
            _ if !self.fills(style, depth) => 0,
            Style::Varied => self.random.random_range(1..=tuple + 3),
            _ => tuple.max(1),
        };
        if needed > MAX_SIZE {
            return None;
        }
        let is_unique = shape.is_marked("uniqueItems");
        let repeats = !is_unique && style == Style::Varied && self.random.random_ratio(1, 3);
        let mut made: Vec<Value> = Vec::new();
        for index in 0..needed.max(optional).min(most) {
            let mut item = shape.item(index);
            if index >= skipped {
                item = wanted.pop().into_iter().fold(item, Shape::and);
            }
            if repeats && index > tuple {
                made.push(made[index - 1].clone());
                continue;
            }
            let styles = [style].into_iter().chain([Style::Varied; 16]);
            let mut values = styles.map_while(|style| self.value(&item, style, depth + 1));
            match values.find(|value| !is_unique || !made.contains(value)) {
                Some(value) => made.push(value),
                None if index < needed => return None,
                None => break,
            }
        }
        Some(made.into())
    }

    pub(super) fn object(&mut self, shape: &Shape, style: Style, depth: usize) -> Option<Value> {
        let (least, most) = shape.counts("minProperties", "maxProperties");
        let mut made = Map::new();
        for name in with_dependents(shape, shape.required()) {
            made.insert(name.to_owned(), self.value(&shape.member(name), style, depth + 1)?);
        }
        let mut optional = shape.properties();
        if style == Style::Varied {
            // A value gets round a `not` or an `if` by way of the names that they mention.
            let conditions = shape.keyword("not").chain(shape.keyword("if"));
            optional.extend(Shape::new(shape.catalog, conditions).properties());
        }
        for name in optional {
            if made.len() < most && (made.len() < least || self.fills(style, depth)) {
                self.add(shape, name, style, depth, &mut made);
            }
        }
        let is_map = shape.keyword("patternProperties").next().is_some()
            || shape.keyword("additionalProperties").any(|rest| *rest != false && constrains(rest));
        let must_differ = style == Style::Varied && shape.keyword("not").next().is_some();
        let extra = usize::from((is_map || must_differ) && self.fills(style, depth));
        let wanted = least.max(made.len() + extra).min(most).min(MAX_SIZE);
        for attempt in 0..2 * wanted + 4 {
            if made.len() < wanted
                && let Some(name) = self.name(shape, attempt)
            {
                self.add(shape, &name, style, depth, &mut made);
            }
        }
        Some(made.into())
    }

    /// Adds a member with those that it needs, or nothing.
    fn add(
        &mut self,
        shape: &Shape,
        name: &str,
        style: Style,
        depth: usize,
        to: &mut Map<String, Value>,
    ) {
        let is_allowed = |name: &str| {
            shape.keyword("propertyNames").all(|names| shape.catalog.accepts(names, &name.into()))
        };
        let added: Option<Vec<_>> = with_dependents(shape, [name].into())
            .into_iter()
            .filter(|name| !to.contains_key(*name))
            .map(|name| {
                let member = is_allowed(name).then(|| shape.member(name))?;
                Some((name.to_owned(), self.value(&member, style, depth + 1)?))
            })
            .collect();
        to.extend(added.into_iter().flatten());
    }

    /// A name for a member that is not declared by name.
    fn name(&mut self, shape: &Shape, attempt: usize) -> Option<String> {
        let negated = Shape::new(shape.catalog, shape.keyword("not"));
        let patterns =
            shape.keyword("patternProperties").chain(negated.keyword("patternProperties"));
        let pattern = patterns.flat_map(members).choose(&mut self.random);
        if let Some((pattern, _)) = pattern.filter(|_| self.random.random_ratio(3, 4)) {
            return self.matching(pattern, attempt.min(8));
        }
        if shape.keyword("propertyNames").chain(shape.keyword("not")).next().is_none() {
            return Some(format!("key{}", attempt + 1));
        }
        self.varied_name(shape)
    }

    pub(crate) fn undeclared_name(&mut self, shape: &Shape, style: Style) -> Option<String> {
        let is_free = shape.keyword("propertyNames").next().is_none();
        if is_free && style != Style::Varied {
            Some("undeclared".to_owned())
        } else {
            self.varied_name(shape)
        }
    }

    fn varied_name(&mut self, shape: &Shape) -> Option<String> {
        let names = Shape::new(shape.catalog, shape.keyword("propertyNames"));
        let name = self.value(&names.and(Kind::String.schema()), Style::Varied, 0)?;
        name.as_str().map(str::to_owned)
    }
}

fn with_dependents<'n>(shape: &Shape<'n>, mut names: BTreeSet<&'n str>) -> BTreeSet<&'n str> {
    let mut unvisited = Vec::from_iter(names.iter().copied());
    while let Some(name) = unvisited.pop() {
        let needed = shape.keyword("dependentRequired").flat_map(|needs| strings(&needs[name]));
        unvisited.extend(needed.filter(|needed| names.insert(needed)));
    }
    names
}

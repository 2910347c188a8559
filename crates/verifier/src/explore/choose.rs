//! The seeded choice of the next call.

use std::{collections::HashMap, iter};

use contract_compat::{
    Generator, Style,
    openapi::{Field, Location},
};
use itertools::Itertools;
use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::Value;

use super::{
    api::{Api, Operation},
    call::{Call, texts},
    category::Category,
    things::{Life, Thing, Things},
};
use crate::names::{id_stem, is_collection_of};

/// Among more, a sequence would create many things and come back to none.
const MAX_RESOURCES: usize = 12;
/// Ends the search for the outermost resource where two of them create each other.
const MAX_NESTING: usize = 8;

pub struct Chooser<'a> {
    api: &'a Api,
    random: StdRng,
    resources: Vec<Vec<usize>>,
    /// The operations of the sequence at hand.
    enabled: Vec<usize>,
}

impl Operation {
    /// Why it is never called.
    pub fn obstacle(&self) -> Option<&'static str> {
        let is_listed = |name: &&str| {
            let mut named = self.fields.iter().filter(|(field, _)| field.name == *name);
            named.any(|(it, _)| it.schema.get("const").or(it.schema.get("enum")).is_some())
        };
        let mut ids = self.placeholders();
        // A constructor chooses the id that its path ends with.
        ids.truncate(ids.len() - usize::from(self.makes.as_ref() == Some(&self.route)));
        match self.category {
            Category::Utility => Some("it is a utility"),
            _ if self.needs.is_some() => None,
            Category::Observer => None,
            Category::Constructor | Category::Mutator if ids.iter().all(is_listed) => None,
            _ => Some("no operation creates what it would change"),
        }
    }
}

impl<'a> Chooser<'a> {
    pub fn new(api: &'a Api, seed: u64) -> Self {
        Self {
            api,
            random: StdRng::seed_from_u64(seed),
            resources: resources(api),
            enabled: Vec::new(),
        }
    }

    /// Leaving some operations out lets the others meet more often.
    pub fn begin_sequence(&mut self) {
        let makes = |index: usize| self.api.operations[index].makes.is_some();
        let chosen = match self.resources.len() {
            ..=MAX_RESOURCES => self.resources.iter().collect_vec(),
            _ => self.resources.choose_multiple(&mut self.random, MAX_RESOURCES).collect(),
        };
        let usable = chosen.into_iter().flatten().copied().sorted();
        self.enabled = usable.filter(|it| makes(*it) || self.random.random_ratio(2, 3)).collect();
    }

    pub fn next(&mut self, number: usize, things: &Things) -> Option<Call> {
        let operations = &self.api.operations;
        let of_kind = |kind: &Option<String>| {
            let fits = |it: &&Thing| Some(&it.kind) == kind.as_ref() && it.life != Life::Replaced;
            things.0.iter().filter(fits).collect_vec()
        };
        // Few things with long histories show more than many new ones do.
        let weight = |index: &usize| {
            let Operation { needs, makes, category, .. } = &operations[*index];
            let living = |kind| of_kind(kind).iter().filter(|it| it.may_exist()).count();
            match category {
                _ if needs.is_some() && of_kind(needs).is_empty() => 0,
                _ if needs.is_some() && living(needs) == 0 => 2,
                Category::Constructor if living(makes) == 0 => 30,
                Category::Constructor if needs.is_some() => 16,
                Category::Mutator => 8,
                Category::Destructor => 3 * needs.iter().flat_map(|it| it.matches('{')).count(),
                _ => 3,
            }
        };
        let index = *self.enabled.choose_weighted(&mut self.random, weight).ok()?;
        let operation = &operations[index];
        let targets = of_kind(&operation.needs);
        let target =
            targets.choose_weighted(&mut self.random, |it| if it.may_exist() { 4 } else { 1 });
        let target = target.ok().map(|thing| thing.number);
        let mut call = Call { number, operation: index, target, ..Call::default() };
        for (at, (field, generator)) in operation.fields.iter().enumerate() {
            if field.is_required || self.random.random_ratio(1, 3) {
                let tries = (0..8).filter_map(|_| self.value(generator));
                call.values
                    .extend(tries.filter(|it| is_sendable(field, it)).take(1).map(|it| (at, it)));
            }
        }
        call.body = operation.body.as_ref().and_then(|(_, generator)| self.value(generator));
        let members = call.body.iter().filter_map(Value::as_object).flat_map(|it| it.keys());
        let fields = call.values.keys().map(|at| &operation.fields[*at].0);
        let queried = fields.filter(|it| it.location == Location::Query).map(|it| &it.name);
        for name in members.chain(queried) {
            let Some(stem) = id_stem(name) else { continue };
            let is_meant = |thing: &&Thing| {
                let collection = thing.kind.rsplit('/').nth(1).unwrap_or_default();
                thing.may_exist() && is_collection_of(collection, &stem)
            };
            let meant = things.0.iter().filter(is_meant).collect_vec();
            call.links.extend(meant.choose(&mut self.random).map(|it| (name.clone(), it.number)));
        }
        let variants = operation.variants.len();
        call.variant = (variants > 0).then(|| self.random.random_range(0..variants));
        Some(call)
    }

    fn value(&mut self, generator: &Generator) -> Option<Value> {
        let styles = [Style::Smallest, Style::Example, Style::Varied, Style::Varied, Style::Varied];
        generator.value(*styles.choose(&mut self.random)?, self.random.random())
    }
}

/// The operations that may be called, grouped by the outermost collection that they lead back to.
fn resources(api: &Api) -> Vec<Vec<usize>> {
    let makers = api.operations.iter().rev().filter_map(|it| Some((it.makes.as_ref()?, it)));
    let makers = HashMap::<_, _>::from_iter(makers);
    let usable = api.operations.iter().positions(|it| it.obstacle().is_none());
    let groups = usable.into_group_map_by(|index| {
        let own = &api.operations[*index];
        let outwards = iter::successors(Some(own), |it| makers.get(it.needs.as_ref()?).copied());
        outwards.take(MAX_NESTING).last().and_then(|it| it.route.split("/{").next())
    });
    groups.into_values().sorted().collect()
}

fn is_sendable(field: &Field, value: &Value) -> bool {
    let text = texts(value).concat();
    match field.location {
        _ if value.is_null() => false,
        Location::Path => !["", ".", ".."].contains(&&*text) && !text.contains('/'),
        Location::Header => text.chars().all(|c| c == ' ' || c.is_ascii_graphic()),
        Location::Query | Location::Cookie => true,
    }
}

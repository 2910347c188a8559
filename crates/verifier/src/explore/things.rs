//! What a sequence has created, and what must have become of it.

use serde_json::Value;

use super::category::is_within;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Life {
    Alive,
    Gone,
    /// Some call may have removed it, or brought it back.
    Unknown,
    /// Its id now names something else.
    Replaced,
}

pub struct Thing {
    /// That of the call that made it.
    pub number: usize,
    /// Its route.
    pub kind: String,
    /// Its path in a fixture, with `{}` for each of `ids`.
    pub path: String,
    pub ids: Vec<String>,
    /// Its own id, as the provider gave it.
    pub id: Value,
    pub parent: Option<usize>,
    /// The things whose ids it was sent.
    pub uses: Vec<usize>,
    pub life: Life,
}

/// From the oldest to the newest.
#[derive(Default)]
pub struct Things(pub Vec<Thing>);

impl Thing {
    pub fn may_exist(&self) -> bool {
        matches!(self.life, Life::Alive | Life::Unknown)
    }
}

impl Things {
    pub fn get(&self, number: usize) -> Option<&Thing> {
        self.0.iter().find(|thing| thing.number == number && thing.life != Life::Replaced)
    }

    /// Whether a thing's path leads through its parent's.
    fn is_nested(&self, thing: &Thing) -> bool {
        let parent = self.0.iter().find(|it| Some(it.number) == thing.parent);
        parent.is_some_and(|parent| is_within(&thing.kind, &parent.kind))
    }

    /// The one at the same address.
    pub fn twin(&self, new: &Thing) -> Option<&Thing> {
        let is_beside = |old: &Thing| old.parent == new.parent || !self.is_nested(new);
        let is_same = |old: &&Thing| old.kind == new.kind && old.id == new.id && is_beside(old);
        self.0.iter().rfind(is_same)
    }

    /// What lies within a thing shares its fate. What only refers to it may or may not.
    pub fn mark(&mut self, number: usize, life: Life) {
        let Some(thing) = self.0.iter_mut().find(|thing| thing.number == number) else { return };
        if thing.life == life || thing.life == Life::Replaced {
            return;
        }
        thing.life = life;
        let bound =
            self.0.iter().filter(|it| it.parent == Some(number) || it.uses.contains(&number));
        let bound = bound.filter(|it| it.may_exist() || life != Life::Gone);
        let fates = bound.map(|it| match it.parent == Some(number) && self.is_nested(it) {
            true => (it.number, life),
            false => (it.number, Life::Unknown),
        });
        for (number, life) in Vec::from_iter(fates) {
            self.mark(number, life);
        }
    }
}

//! A required fixture set can outlive what it says: once a profile that it names has changed or
//! gone, a provider that does right by today's clients fails it. It then gives way to a newer set.

use crate::registry::{Pin, Profile, Registry};

impl Registry {
    /// Whether each profile that a set pinned is enabled, and still as it was pinned.
    pub fn is_current(&self, pins: &[Pin]) -> bool {
        pins.iter().filter(|pin| pin.shows().is_some()).all(|pin| {
            self.profiles.get(&pin.name).is_some_and(|profile| {
                let is_enabled = profile.lifecycle.status.is_enabled();
                is_enabled && profile.candidate.is_none() && profile.pinned().digest() == pin.digest
            })
        })
    }
}

impl Profile {
    /// Whether the new set shows all that the old one showed, and that the profile still has.
    pub fn loses_nothing(&self, old: &[Pin], new: &[Pin]) -> bool {
        let [old, new] = [old, new].map(|pins| {
            let pin = pins.iter().find(|pin| pin.name == self.name);
            pin.and_then(Pin::shows).cloned().unwrap_or_default()
        });
        old.intersection(&self.capabilities).all(|name| new.contains(name))
    }
}

//! The checks that look across schemas and profiles.

use std::collections::BTreeMap;

use super::{Catalog, Kind, Lifecycle, Profile, Published, Registry, Status, Validate};
use crate::{
    Fault,
    schema::{SchemaName, unknown},
    text::did_you_mean,
};

/// What is wrong with a registry that holds these published files.
pub(super) fn faults<V: Validate>(registry: &Registry, published: &Published) -> Vec<Fault> {
    let catalog = Catalog::<V>::new(registry);
    let mut faults = Vec::new();
    let mut report = |kind, name: &str, found: Vec<Fault>| {
        faults.extend(found.into_iter().map(|fault| published.locate(kind, name, fault)));
    };
    // A schema that was not published may refer to one that was, so each is checked.
    for (name, schema) in &registry.schemas {
        let text = name.to_string();
        let mut found = schema_faults(registry, &catalog, name);
        let successor = successor_fault(registry, Kind::Schema, &text, &schema.lifecycle);
        found.extend(successor.map(|cause| Fault::new("x-registry.successor", cause)));
        report(Kind::Schema, &text, found);
    }
    for (name, profile) in &registry.profiles {
        report(Kind::Profile, name, profile_faults(registry, profile));
    }
    // The published ones come last, so that a clash is reported in a file that the user has.
    let mut live = Vec::from_iter(registry.live_profiles());
    live.sort_by_key(|profile| published.registry.profiles.contains_key(&profile.name));
    let mut taken = BTreeMap::new();
    for profile in live {
        let clients = (profile.surface.to_lowercase(), &profile.platform, profile.rank());
        if let Some(other) = taken.insert(clients, &profile.name) {
            let (place, what) = match profile.min_version {
                Some(_) => ("min_version", "minimum"),
                None => ("name", "`.vN`"),
            };
            let cause = format!("`{other}` is live with the same surface, platform and {what}");
            report(Kind::Profile, &profile.name, vec![Fault::new(place, cause)]);
        }
    }
    faults
}

fn schema_faults<V: Validate>(
    registry: &Registry,
    catalog: &Catalog<V>,
    name: &SchemaName,
) -> Vec<Fault> {
    if let Err(fault) = catalog.validator(name) {
        return vec![fault];
    }
    let mut faults = Vec::new();
    for (index, downgrade) in registry.schemas[name].downgrades.iter().enumerate() {
        let place = format!("x-registry.downgrades[{index}]");
        if !registry.schemas.contains_key(&downgrade.to) {
            faults.push(Fault::new(
                format!("{place}.to"),
                unknown(&downgrade.to, registry.schemas.keys()),
            ));
            continue;
        }
        for (index, example) in downgrade.examples.iter().enumerate() {
            let mut fault = |key: &str, cause: String| {
                faults.push(Fault::new(format!("{place}.examples[{index}].{key}"), cause));
            };
            if let Err(cause) = catalog.validate(name, &example.before) {
                fault("before", format!("this {cause}"));
            }
            match (catalog.apply(downgrade, &example.before), &example.after) {
                (Err(cause), _) => fault("before", cause),
                (Ok(result), Some(after)) if result != *after => {
                    fault("after", format!("the steps give {result} instead"));
                }
                _ => {}
            }
        }
    }
    faults
}

fn profile_faults(registry: &Registry, profile: &Profile) -> Vec<Fault> {
    let Profile { name, lifecycle, .. } = profile;
    let mut faults = Vec::new();
    if let Some((Kind::Schema, _)) = registry.find(name) {
        faults.push(Fault::new("name", format!("`{name}` is already the name of a schema")));
    }
    for capability in profile.declared_capabilities() {
        let cause = match registry.schemas.get(capability).map(|schema| schema.lifecycle.status) {
            None => unknown(capability, registry.schemas.keys()),
            Some(Status::Retired) if lifecycle.status != Status::Retired => {
                format!("`{capability}` is retired")
            }
            Some(_) => continue,
        };
        faults.push(Fault::new("capabilities", cause));
    }
    let successor = successor_fault(registry, Kind::Profile, name, lifecycle);
    faults.extend(successor.map(|cause| Fault::new("successor", cause)));
    faults
}

fn successor_fault(
    registry: &Registry,
    kind: Kind,
    name: &str,
    lifecycle: &Lifecycle,
) -> Option<String> {
    let successor = lifecycle.successor.as_deref()?;
    match registry.find(successor) {
        _ if successor == name => Some("nothing can be its own successor".into()),
        Some((found, _)) if found == kind => None,
        Some(_) => Some("a schema's successor is a schema, and a profile's a profile".into()),
        None => Some(registry.unknown(successor)),
    }
}

impl Registry {
    /// The message for a name that is neither a schema's nor a profile's.
    pub fn unknown(&self, name: &str) -> String {
        let schemas = Vec::from_iter(self.schemas.keys().map(ToString::to_string));
        let known = schemas.iter().chain(self.profiles.keys()).map(String::as_str);
        format!("the registry has no `{name}`{}", did_you_mean(name, known))
    }
}

//! Enabling the profiles whose evidence is complete, and renewing outdated requirements.

use std::{borrow::Cow, collections::BTreeMap};

use contract_model::{
    api::publish::Receipt,
    registry::{Change, Evidence, Facts, Kind, Plan, Profile, Registry, Transition},
};
use contract_store::Db;
use itertools::Itertools;

use super::{
    evidence::{Provider, pins},
    snapshot, today,
};
use crate::{
    app::{Level, Notice},
    error::{Error, Result},
};

/// The user's reason for each name.
pub type Overrides = BTreeMap<String, String>;

/// Looks again at the profiles of some providers, and of those that an override names.
pub fn review(db: &mut Db, is_due: impl Fn(&str) -> bool, overrides: &Overrides) -> Result<Plan> {
    let stored = snapshot::current(db)?;
    check(&stored.registry, overrides)?;
    let due = (stored.registry.live_profiles())
        .filter(|profile| is_due(&profile.provider) || overrides.contains_key(&profile.name))
        .map(|profile| (&profile.provider, profile))
        .into_group_map();
    if due.is_empty() {
        return Ok(Plan::default());
    }
    let secret = db.registry_head()?.map(|head| head.secret).unwrap_or_default();
    let mut facts = Facts { overrides: overrides.clone(), ..Facts::new(today(db), secret) };
    let (mut providers, mut sets) = (Vec::new(), BTreeMap::new());
    for (name, profiles) in due {
        let provider = Provider::find(db, name)?;
        for profile in profiles.into_iter().filter(|profile| profile.candidate.is_some()) {
            let mut evidence = Evidence::default();
            if let Some(provider) = &provider {
                let found = provider.sets(db, profile)?;
                evidence = provider.evidence(db, profile, &found)?;
                sets.insert(&profile.name, found);
            }
            facts.evidence.insert(profile.name.clone(), evidence);
        }
        providers.extend(provider);
    }

    let (mut next, mut plan) = (Cow::Borrowed(&stored.registry), Plan::default());
    if !facts.evidence.is_empty() {
        plan = Plan::enabling(next.to_mut(), &facts);
    }
    for Change { name, transition, .. } in &plan.changes {
        if let Transition::Enabled { .. } = transition {
            let mut enabling = sets.get(name).into_iter().flatten();
            enabling.try_for_each(|set| db.require(&set.required_by(name)))?;
        }
    }
    // An override is spent on enabling a profile that waited.
    facts.overrides.retain(|name, _| !facts.evidence.contains_key(name));
    for provider in &providers {
        plan.changes.extend(renew(db, &next, provider, &facts.overrides)?);
    }
    if !plan.changes.is_empty() {
        snapshot::save(db, &next, &facts.secret, &plan.changes)?;
    }
    Ok(plan)
}

fn check(registry: &Registry, overrides: &Overrides) -> Result<()> {
    overrides.iter().try_for_each(|(name, reason)| match registry.find(name) {
        None => Err(Error::invalid("override", registry.unknown(name))),
        _ if reason.trim().is_empty() => {
            Err(Error::invalid("override", format!("`{name}` needs a reason")))
        }
        _ => Ok(()),
    })
}

/// An outdated set gives way to its consumer's current one, on the terms on which it was enabled.
fn renew(
    db: &mut Db,
    registry: &Registry,
    provider: &Provider,
    overrides: &Overrides,
) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    let required = db.requirements_of_provider(provider.id)?.into_iter();
    for (content, requirements) in required.into_group_map_by(|it| it.content_id) {
        let old = pins(db, content)?;
        if registry.is_current(&old) {
            continue;
        }
        for requirement in requirements {
            let Some(profile) = registry.profiles.get(&requirement.profile) else { continue };
            let new = provider.sets(db, profile)?.into_iter().find(|set| {
                set.pair.consumer_id == requirement.consumer_id && registry.is_current(&set.pins)
            });
            let is_earned = match &new {
                Some(new) if profile.loses_nothing(&old, &new.pins) => {
                    provider.has_passed(db, new)?
                }
                _ => false,
            };
            if !is_earned {
                let Some(reason) = overrides.get(&profile.name).cloned() else { continue };
                let overridden = Transition::Overridden { reason, missing: vec![], needs: vec![] };
                changes.push(change(profile, overridden));
            }
            db.lift(&requirement)?;
            if let Some(new) = new {
                db.require(&new.required_by(&profile.name))?;
                let (consumer, fixtures) = (new.pair.consumer, new.publication.content.digest);
                changes.push(change(profile, Transition::Renewed { consumer, fixtures }));
            }
        }
    }
    changes.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(changes)
}

fn change(profile: &Profile, transition: Transition) -> Change {
    Change { kind: Kind::Profile, name: profile.name.clone(), transition }
}

pub fn enable_anyway(db: &mut Db, name: String, reason: String) -> Result<Receipt> {
    if let Some((Kind::Schema, _)) = snapshot::current(db)?.registry.find(&name) {
        return Err(Error::invalid("name", format!("`{name}` is a schema, not a profile")));
    }
    let plan = review(db, |_| false, &Overrides::from([(name.clone(), reason)]))?;
    let mut notices = notices(&plan);
    if notices.is_empty() {
        notices.push(Level::Info.says(format!("`{name}` waits for nothing.")));
    }
    Ok(Receipt { changes: plan.changes, pending: plan.pending, notices, ..Receipt::default() })
}

/// A plan in words.
pub fn notices(plan: &Plan) -> Vec<Notice> {
    let changes = plan.changes.iter().map(|change| Level::Success.says(change.to_string()));
    let pending = plan.pending.iter().map(|waiting| {
        let missing = waiting.missing.iter().map(|missing| format!("\n  - {missing}")).join("");
        Level::Info.says(format!("{} is not enabled yet:{missing}", waiting.profile))
    });
    let warnings = plan.warnings.iter().map(|warning| Level::Warning.says(warning.to_string()));
    changes.chain(pending).chain(warnings).collect()
}

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Change, Deprecation, Enablement, Evidence, Facts, Missing, Questions, Transition,
    planner::Planner,
};
use crate::{
    Fault,
    registry::{Kind, Published, Registry, Validate, consistency},
};

/// What publishing some files would do. A file that is absent removes nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    pub changes: Vec<Change>,
    /// The profiles that wait, and for what.
    pub pending: Vec<Enablement>,
    /// The deprecated schemas that published profiles still list.
    pub warnings: Vec<Deprecation>,
    /// If there is any, nothing is published.
    pub refusals: Vec<Fault>,
}

impl Plan {
    /// The plan and, unless it is refused, the registry to store.
    pub fn new<V: Validate>(
        stored: &Registry,
        published: &Published,
        facts: &Facts,
    ) -> (Self, Option<Registry>) {
        let questions = Questions::new(stored, published);
        let (mut plan, mut next) = Planner::run(stored, published, facts, &questions);
        plan.refusals.extend(consistency::faults::<V>(&next, published));
        plan.enable(&mut next, facts, |name| questions.evidence.contains(name));
        let listed = published.registry.live_profiles().flat_map(|profile| &profile.capabilities);
        plan.warnings = next.deprecations(listed.unique(), facts.today);
        let next = plan.refusals.is_empty().then_some(next);
        (plan, next)
    }

    /// Enables the waiting profiles that the facts speak of and allow. This is for when no file
    /// has changed, but a result, a deployment or an override has come.
    pub fn enabling(registry: &mut Registry, facts: &Facts) -> Self {
        let mut plan = Self::default();
        plan.enable(registry, facts, |_| false);
        plan
    }

    fn enable(
        &mut self,
        registry: &mut Registry,
        facts: &Facts,
        is_published: impl Fn(&str) -> bool,
    ) {
        for (name, profile) in &mut registry.profiles {
            let (evidence, reason) = (facts.evidence.get(name), facts.override_reason(name));
            if evidence.is_none() && reason.is_none() && !is_published(name) {
                continue;
            }
            let Some(enablement) = profile.enablement(evidence.unwrap_or(&Evidence::default()))
            else {
                continue;
            };
            match reason {
                _ if enablement.missing.is_empty() => {}
                Some(reason) if !enablement.missing.contains(&Missing::Release) => {
                    let overridden = Transition::Overridden {
                        reason,
                        missing: enablement.missing,
                        needs: vec![],
                    };
                    self.record(Kind::Profile, name, [overridden]);
                }
                _ => {
                    self.pending.push(enablement);
                    continue;
                }
            }
            profile.enable();
            self.record(
                Kind::Profile,
                name,
                [Transition::Enabled { fixtures: enablement.fixtures }],
            );
        }
    }

    pub(super) fn record(
        &mut self,
        kind: Kind,
        name: &str,
        transitions: impl IntoIterator<Item = Transition>,
    ) {
        let change = |transition| Change { kind, name: name.to_owned(), transition };
        self.changes.extend(transitions.into_iter().map(change));
    }
}

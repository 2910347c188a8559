use itertools::Itertools;

use super::{Compatibility, Facts, Plan, Questions, Status, Transition};
use crate::{
    Fault,
    registry::{Candidate, Kind, Profile, Published, Registry},
};

/// Lays published files over the stored registry, and notes what changes and what is refused.
pub(super) struct Planner<'a> {
    stored: &'a Registry,
    published: &'a Published,
    facts: &'a Facts,
    next: Registry,
    plan: Plan,
}

impl<'a> Planner<'a> {
    pub fn run(
        stored: &'a Registry,
        published: &'a Published,
        facts: &'a Facts,
        questions: &Questions,
    ) -> (Plan, Registry) {
        let mut planner =
            Self { stored, published, facts, next: stored.clone(), plan: Plan::default() };
        planner.merge_schemas();
        planner.merge_profiles(questions);
        planner.check_revisions(questions);
        planner.check_retirements(questions);
        planner.withdraw_retired_capabilities();
        planner.check_overrides();
        (planner.plan, planner.next)
    }

    fn merge_schemas(&mut self) {
        for (name, declared) in &self.published.registry.schemas {
            let (old, mut new) = (self.stored.schemas.get(name), declared.clone());
            new.lifecycle = new.lifecycle.dated(old.map(|old| &old.lifecycle), self.facts.today);
            self.plan.record(Kind::Schema, &name.to_string(), Transition::of_schema(old, &new));
            self.next.schemas.insert(name.clone(), new);
        }
    }

    fn merge_profiles(&mut self, questions: &Questions) {
        for (name, declared) in &self.published.registry.profiles {
            let (old, mut new) = (self.stored.profiles.get(name), declared.clone());
            new.lifecycle = new.lifecycle.dated(old.map(|old| &old.lifecycle), self.facts.today);
            let enabled = old.filter(|old| old.lifecycle.status.is_enabled());
            if let Some(old) = enabled {
                self.check_identity(old, declared);
            }
            if questions.evidence.contains(name) {
                new.candidate = Some(Candidate::of(declared, &self.facts.secret));
                // What the file no longer lists is withdrawn at once; what it adds must wait.
                new.capabilities
                    .retain(|name| enabled.is_some_and(|old| old.capabilities.contains(name)));
                if enabled.is_none() {
                    new.lifecycle.status = Status::Pending;
                }
            }
            self.plan.record(Kind::Profile, name, Transition::of_profile(old, &new));
            self.next.profiles.insert(name.clone(), new);
        }
    }

    /// These edits would take a profile from its clients, or give it to others, unchecked.
    fn check_identity(&mut self, old: &Profile, new: &Profile) {
        let fixed = [
            ("provider", &old.provider, &new.provider),
            ("surface", &old.surface, &new.surface),
            ("platform", &old.platform, &new.platform),
        ];
        for (key, before, _) in fixed.into_iter().filter(|(_, before, after)| before != after) {
            let cause = format!("this was enabled for `{before}`; publish a new profile instead");
            self.refuse(Kind::Profile, &new.name, key, cause);
        }
        if new.lifecycle.status == Status::Pending {
            let cause = "an enabled profile cannot go back to pending; deprecate or retire it";
            self.refuse(Kind::Profile, &new.name, "status", cause);
        }
    }

    fn check_revisions(&mut self, questions: &Questions) {
        for name in &questions.compatibility {
            let why = match self.facts.compatibility.get(name) {
                Some(Compatibility::Compatible) => continue,
                Some(Compatibility::Incompatible(why)) => why,
                None => "it was not compared with them",
            };
            let family = self.stored.schemas.keys().filter(|other| other.family() == name.family());
            let next = family.map(|other| u64::from(other.version()) + 1).max().unwrap_or(1);
            let cause = format!(
                "this change may break users of earlier revisions: {why}; publish it as `{}.v{next}`",
                name.family()
            );
            self.refuse(Kind::Schema, &name.to_string(), "", cause);
        }
    }

    fn check_retirements(&mut self, questions: &Questions) {
        for name in &questions.usage {
            let Some((kind, _)) = self.next.find(name) else { continue };
            let place = if kind == Kind::Schema { "x-registry.status" } else { "status" };
            let usage = self.facts.usage.get(name);
            let answer =
                usage.and_then(|usage| self.next.retirement(name, usage, self.facts.today));
            match (answer.map(|answer| answer.needs), self.facts.override_reason(name)) {
                (None, _) => self.refuse(kind, name, place, "it is not known who still needs this"),
                (Some(needs), _) if needs.is_empty() => {}
                (Some(needs), Some(reason)) => {
                    self.plan.record(
                        kind,
                        name,
                        [Transition::Overridden { reason, missing: vec![], needs }],
                    );
                }
                (Some(needs), None) => {
                    let cause =
                        format!("this cannot be retired yet: {}", needs.iter().format("; "));
                    self.refuse(kind, name, place, cause);
                }
            }
        }
    }

    /// An override can retire a schema from under profiles whose files are not in this publication.
    fn withdraw_retired_capabilities(&mut self) {
        let Registry { schemas, profiles } = &mut self.next;
        let is_live = |name: &_| {
            schemas.get(name).is_none_or(|schema| schema.lifecycle.status != Status::Retired)
        };
        for (name, profile) in profiles {
            let is_exempt = profile.lifecycle.status == Status::Retired
                || self.published.registry.profiles.contains_key(name);
            if is_exempt || profile.declared_capabilities().iter().all(is_live) {
                continue;
            }
            let mut declared = profile.clone();
            declared.enable();
            declared.capabilities.retain(is_live);
            profile.capabilities.retain(is_live);
            if let Some(candidate) = &mut profile.candidate {
                *candidate = Candidate::of(&declared, &self.facts.secret);
            }
            self.plan.record(
                Kind::Profile,
                name,
                Transition::of_profile(self.stored.profiles.get(name), profile),
            );
        }
    }

    fn check_overrides(&mut self) {
        for name in self.facts.overrides.keys() {
            let cause = match self.next.find(name) {
                None => self.next.unknown(name),
                Some(_) if self.facts.override_reason(name).is_none() => {
                    format!("`{name}` needs a reason")
                }
                Some(_) => continue,
            };
            self.plan.refusals.push(Fault::new("override", cause));
        }
    }

    fn refuse(&mut self, kind: Kind, name: &str, place: &str, cause: impl ToString) {
        self.plan.refusals.push(self.published.locate(kind, name, Fault::new(place, cause)));
    }
}

//! Schema and profile files on their way into the registry.

use contract_compat::Validator;
use contract_model::{
    Digest,
    registry::{Facts, Library, Plan, Published, Questions, Registry, Status, Transition},
    schema::{SchemaName, Schemas},
};
use contract_store::Db;
use uuid::Uuid;

use super::{Overrides, revisions, snapshot, today, usage};
use crate::{app::access::limits, error::Result};

pub struct Proposal {
    files: Published,
    rehearsed: Option<Planned>,
}

struct Planned {
    /// The registry that the plan starts from.
    base: Digest,
    /// Whether it also rests on who is deployed, which may have changed since.
    is_retiring: bool,
    secret: String,
    plan: Plan,
    next: Option<Registry>,
    revisions: Vec<(SchemaName, Schemas)>,
}

impl Proposal {
    pub fn new(files: Published) -> Self {
        Self { files, rehearsed: None }
    }

    pub fn library(&self) -> Library {
        self.files.registry.library()
    }

    pub fn has_profile(&self, name: &str) -> bool {
        self.files.registry.profiles.contains_key(name)
    }

    /// Does the slow part ahead of the write.
    pub fn rehearse(&mut self, db: &mut Db, overrides: &Overrides) -> Result<()> {
        self.rehearsed = Some(self.plan(db, overrides)?);
        Ok(())
    }

    /// Stores the files, unless the plan has refusals. Enabling is left to the review.
    pub fn apply(&mut self, db: &mut Db, overrides: &Overrides) -> Result<Plan> {
        let stored = snapshot::current(db)?;
        let Planned { secret, plan, next, revisions, .. } = match self.rehearsed.take() {
            Some(planned) if planned.base == stored.digest && !planned.is_retiring => planned,
            _ => self.plan(db, overrides)?,
        };
        let Some(next) = next.filter(|next| *next != stored.registry) else { return Ok(plan) };
        // A profile is its provider's. A schema is everyone's, and its lifecycle decides verdicts.
        for change in &plan.changes {
            let is_known =
                change.name.parse().is_ok_and(|name| stored.registry.schemas.contains_key(&name));
            if is_known && !matches!(change.transition, Transition::Revised { .. }) {
                limits::every_application(db, &format!("change the lifecycle of {}", change.name))?;
            }
            let profiles =
                [&stored.registry, &next].map(|registry| registry.profiles.get(&change.name));
            profiles
                .into_iter()
                .flatten()
                .try_for_each(|profile| limits::application(db, &profile.provider))?;
        }
        revisions.iter().try_for_each(|(name, schemas)| db.record_revision(name, schemas))?;
        for requirement in db.requirements()? {
            if next.profiles[&requirement.profile].lifecycle.status == Status::Retired {
                db.lift(&requirement)?;
            }
        }
        snapshot::save(db, &next, &secret, &plan.changes)?;
        Ok(plan)
    }

    fn plan(&self, db: &mut Db, overrides: &Overrides) -> Result<Planned> {
        let stored = snapshot::current(db)?;
        let registry = &stored.registry;
        let secret = db.registry_head()?.map_or_else(|| Uuid::new_v4().to_string(), |it| it.secret);
        let questions = Questions::new(registry, &self.files);
        let mut facts = Facts::new(today(db), &secret);
        for name in &questions.compatibility {
            let answer = revisions::compatibility(db, registry, name, &questions.contents)?;
            facts.compatibility.insert(name.clone(), answer);
        }
        let is_retiring = !questions.usage.is_empty();
        let traffic = if is_retiring { usage::recent_traffic(db)? } else { Vec::new() };
        for name in &questions.usage {
            facts.usage.insert(name.clone(), usage::usage(db, registry, &traffic, name)?);
            facts.overrides.extend(overrides.get(name).map(|why| (name.clone(), why.clone())));
        }
        let (mut plan, next) = Plan::new::<Validator>(registry, &self.files, &facts);
        plan.pending.clear();
        let revised = questions.contents.keys().filter(|name| {
            !registry.schemas.contains_key(name) || questions.compatibility.contains(name)
        });
        let revisions = revised
            .map(|name| (name.clone(), revisions::with_references(name, &questions.contents)))
            .collect();
        Ok(Planned { base: stored.digest, is_retiring, secret, plan, next, revisions })
    }
}

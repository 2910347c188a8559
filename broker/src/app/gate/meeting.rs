//! Which versions a question brings together.

use std::collections::{BTreeMap, HashMap, HashSet};

use contract_model::gate::Named;
use contract_store::{Db, Environment, Id, Integration, Placement, RefKind, Version};
use itertools::Itertools;

use super::{Question, Replacing, Selector};
use crate::{
    app::{applications, environments, pick::Pick},
    error::Result,
};

/// An application's versions in a question, by id. `None` stands for all of them.
pub type Side = Option<BTreeMap<Id, String>>;

pub struct Meeting {
    /// The versions asked about, each with its application's name.
    pub named: Vec<(String, Version)>,
    /// The applications asked about.
    pub subjects: HashSet<Id>,
    pub integrations: HashMap<Id, Integration>,
    pub sides: HashMap<Id, Side>,
    /// Live versions of the subjects that are in the sides only because they stay, by id.
    pub staying: HashMap<Id, Vec<Placement>>,
    pub ignored: HashMap<Id, Side>,
    pub environments: Vec<Environment>,
    /// Where the versions would go, if that is an environment.
    pub environment: Option<Environment>,
    /// Reads on from "no version of the provider".
    pub target: String,
    /// Selectors that name no version.
    pub absent: Vec<String>,
    pub warnings: Vec<String>,
}

impl Meeting {
    pub fn of(db: &mut Db, question: &Question) -> Result<Self> {
        let environments = db.environments()?;
        let environment = match &question.target {
            Some(Pick::Live { environment: Some(name), .. }) => {
                let listed = environments.iter().find(|known| known.details.name == *name);
                Some(
                    listed
                        .cloned()
                        .map_or_else(|| environments::named_in(db, "environment", name), Ok)?,
                )
            }
            _ => None,
        };
        let mut meeting = Self {
            target: question.target.as_ref().map_or("at all".to_owned(), ToString::to_string),
            environments,
            environment,
            named: Vec::new(),
            subjects: HashSet::new(),
            integrations: HashMap::new(),
            sides: HashMap::new(),
            staying: HashMap::new(),
            ignored: HashMap::new(),
            absent: Vec::new(),
            warnings: Vec::new(),
        };
        let subjects: Vec<_> =
            question.selectors.iter().map(|it| meeting.name(db, it)).try_collect()?;
        question.ignored.iter().try_for_each(|selector| meeting.ignore(db, selector))?;
        meeting.add_partners(db, question)?;
        meeting.add_staying(db, subjects.into_iter().zip(&question.selectors).into_group_map())?;
        Ok(meeting)
    }

    fn name(&mut self, db: &mut Db, selector: &Selector) -> Result<Id> {
        let application = applications::named_in(db, "pacticipant", &selector.application)?;
        let versions = selector.versions(db, &application)?;
        if versions.as_ref().is_some_and(Vec::is_empty) {
            self.absent.push(selector.absence(&application));
        } else if selector.latest {
            self.warnings.push(format!("The latest version of {} can change while a build runs; name the one that you deploy.", application.name));
        }
        widen(&mut self.sides, application.id, versions.as_deref());
        self.named.extend(
            versions.into_iter().flatten().map(|version| (application.name.clone(), version)),
        );
        self.subjects.insert(application.id);
        Ok(application.id)
    }

    fn ignore(&mut self, db: &mut Db, selector: &Selector) -> Result<()> {
        let Some(application) = db.application(&selector.application)? else {
            self.warnings.push(format!(
                "Nothing to ignore: there is no application `{}`.",
                selector.application
            ));
            return Ok(());
        };
        let versions = selector.versions(db, &application)?;
        if versions.as_ref().is_some_and(Vec::is_empty) {
            self.warnings.push(format!("Nothing to ignore: {}", selector.absence(&application)));
        }
        widen(&mut self.ignored, application.id, versions.as_deref());
        Ok(())
    }

    /// Finds the integrations of the subjects, and gives their partners a side too.
    fn add_partners(&mut self, db: &mut Db, question: &Question) -> Result<()> {
        let is_closed = question.target.is_none() && question.selectors.len() > 1;
        let is_wanted = |pair: &Integration| {
            !is_closed
                || (self.subjects.contains(&pair.consumer_id)
                    && self.subjects.contains(&pair.provider_id))
        };
        for subject in &self.subjects {
            self.integrations.extend(
                db.integrations_of(*subject)?
                    .into_iter()
                    .filter(is_wanted)
                    .map(|pair| (pair.id, pair)),
            );
        }
        let parties =
            self.integrations.values().flat_map(|pair| [pair.consumer_id, pair.provider_id]);
        let partners = parties.filter(|id| !self.subjects.contains(id)).unique().collect_vec();
        self.sides.extend(
            partners.iter().map(|id| (*id, question.target.as_ref().map(|_| BTreeMap::new()))),
        );
        let versions = match (&self.environment, &question.target) {
            (Some(environment), _) => db.live_versions(environment.id, &partners)?,
            (_, Some(target)) => target.versions(db, &partners)?,
            _ => Vec::new(),
        };
        for version in versions {
            widen(&mut self.sides, version.application_id, Some(&[version]));
        }
        if let Some(Pick::Head(RefKind::Tag, name) | Pick::Members(RefKind::Tag, name)) =
            &question.target
        {
            self.add_untagged_consumers(db, name)?;
        }
        Ok(())
    }

    /// A tag that is named as an environment stands for it. Consumers that are recorded there
    /// without the tag would otherwise be overlooked.
    fn add_untagged_consumers(&mut self, db: &mut Db, tag: &str) -> Result<()> {
        let Some(environment) = self.environments.iter().find(|it| it.details.name == tag) else {
            return Ok(());
        };
        let is_untagged = |id: &Id| {
            !self.subjects.contains(id) && self.sides[id].as_ref().is_some_and(BTreeMap::is_empty)
        };
        let consumers = self.integrations.values().map(|pair| pair.consumer_id);
        let untagged = consumers.filter(is_untagged).unique().collect_vec();
        for version in db.live_versions(environment.id, &untagged)? {
            widen(&mut self.sides, version.application_id, Some(&[version]));
        }
        Ok(())
    }

    fn add_staying(
        &mut self,
        db: &mut Db,
        mut selectors: HashMap<Id, Vec<&Selector>>,
    ) -> Result<()> {
        let Some(environment) = &self.environment else { return Ok(()) };
        selectors.retain(|_, all| {
            all.iter().all(|selector| selector.replacing != Replacing::Everything)
        });
        let mut staying = db.live_placements(&selectors.keys().copied().collect_vec())?;
        staying.retain(|live| {
            let is_replaced =
                selectors[&live.version.application_id].iter().any(|it| it.replacing.covers(live));
            let is_named = self.named.iter().any(|(_, version)| version.id == live.version.id);
            live.environment_id == environment.id && !is_replaced && !is_named
        });
        for Placement { version, .. } in &staying {
            widen(&mut self.sides, version.application_id, Some(std::slice::from_ref(version)));
        }
        self.staying = staying.into_iter().into_group_map_by(|live| live.version.id);
        Ok(())
    }

    /// Whether the question would bring this version. `None` is the lack of one.
    pub fn brings(&self, application: Id, version: Option<Id>) -> bool {
        self.subjects.contains(&application)
            && has(&self.sides[&application], version)
            && !version.is_some_and(|id| self.staying.contains_key(&id))
    }

    pub fn ignores(&self, application: Id, version: Option<Id>) -> bool {
        self.ignored.get(&application).is_some_and(|side| has(side, version))
    }

    pub fn named_versions(&self) -> Vec<Named> {
        let named = |(application, version): &(String, Version)| Named {
            application: application.clone(),
            version: Some(version.number.clone()),
        };
        self.named.iter().map(named).collect()
    }

    /// The versions that are there already.
    pub fn met_versions(&self) -> Vec<Named> {
        let parties = self
            .integrations
            .values()
            .flat_map(|it| [(it.consumer_id, &it.consumer), (it.provider_id, &it.provider)]);
        let each = parties.unique().flat_map(|(application, name)| {
            let versions = self.sides[&application].iter().flatten();
            let met = versions.filter(move |(id, _)| !self.brings(application, Some(**id)));
            met.map(|(_, number)| Named {
                application: name.clone(),
                version: Some(number.clone()),
            })
        });
        each.collect()
    }
}

fn has(side: &Side, version: Option<Id>) -> bool {
    side.as_ref().is_none_or(|all| version.is_some_and(|id| all.contains_key(&id)))
}

/// Adds versions to an application's side, or with `None` all of them.
fn widen(sides: &mut HashMap<Id, Side>, application: Id, versions: Option<&[Version]>) {
    match (sides.entry(application).or_insert(Some(BTreeMap::new())), versions) {
        (Some(side), Some(versions)) => {
            side.extend(versions.iter().map(|it| (it.id, it.number.clone())))
        }
        (side, _) => *side = None,
    }
}

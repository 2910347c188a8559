//! Gathers every contract that a question touches, and what each provider version made of it.

use std::collections::{BTreeMap, HashMap};

use contract_model::{ContractKind, gate::Row};
use contract_store::{
    Among, Content, Db, Id, Integration, Publication, Verification, Version, Window,
};
use itertools::Itertools;

use super::{Question, Selector};
use crate::{
    app::applications,
    error::{Error, Result},
};

/// The most pairs of content and named provider version that one question may ask about.
const MOST_PAIRS: usize = 1_000_000;

/// An application's versions in a question, by id. `None` stands for all of them.
type Side = Option<BTreeMap<Id, String>>;

pub struct Evidence {
    pub integrations: HashMap<Id, Integration>,
    /// In the order of display: by consumer, its newest version first, then by provider.
    publications: Vec<Publication>,
    /// What each content needs, newest provider version first.
    checks: HashMap<Id, Vec<Check>>,
    ignored: HashMap<Id, Side>,
    /// Selectors that name no version.
    pub absent: Vec<String>,
    /// Things to ignore that do not exist.
    pub needlessly_ignored: Vec<String>,
}

pub struct Check {
    pub provider_version: Option<(Id, String)>,
    /// Whether the question asks for this very version, and not for whichever have results.
    pub is_required: bool,
    /// Latest first.
    pub results: Vec<Verification>,
}

/// A contract of a consumer version, against one provider version.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub pair: &'a Integration,
    pub publication: &'a Publication,
    pub check: &'a Check,
    pub is_ignored: bool,
}

impl<'a> Item<'a> {
    pub fn row(&self) -> Row<'a> {
        Row {
            consumer: &self.pair.consumer,
            consumer_version: &self.publication.version,
            kind: self.publication.content.kind,
            provider: &self.pair.provider,
            provider_version: self
                .check
                .provider_version
                .as_ref()
                .map(|(_, number)| number.as_str()),
            outcome: self.check.results.first().map(|latest| latest.outcome),
        }
    }
}

impl Evidence {
    pub fn gather(db: &mut Db, question: &Question) -> Result<Self> {
        let (mut absent, mut needlessly_ignored) = (Vec::new(), Vec::new());
        let mut sides = resolve(db, &question.selectors, &mut absent)?;
        let mut ignored = question.ignored.clone();
        for selector in &question.ignored {
            if db.application(&selector.application)?.is_none() {
                needlessly_ignored
                    .push(format!("There is no application `{}`.", selector.application));
                ignored.retain(|kept| kept.application != selector.application);
            }
        }
        let ignored = resolve(db, &ignored, &mut needlessly_ignored)?;
        let integrations = add_partners(db, question, &mut sides)?;
        let publications =
            if absent.is_empty() { publications(db, &integrations, &sides)? } else { Vec::new() };
        let contents =
            publications.iter().map(|found| found.content).unique_by(|content| content.id);
        let providers =
            |content: &Content| &sides[&integrations[&content.integration_id].provider_id];
        let checks =
            checks(db, contents.map(|content| (content.id, providers(&content))).collect())?;
        Ok(Self { integrations, publications, checks, ignored, absent, needlessly_ignored })
    }

    /// There can be far more of these than of anything stored, so they are made one at a time.
    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        self.publications.iter().flat_map(move |publication| {
            let pair = &self.integrations[&publication.content.integration_id];
            let is_consumer_ignored = self.ignores(pair.consumer_id, Some(publication.version_id));
            self.checks[&publication.content.id].iter().map(move |check| {
                let version = check.provider_version.as_ref().map(|(id, _)| *id);
                let is_ignored = is_consumer_ignored || self.ignores(pair.provider_id, version);
                Item { pair, publication, check, is_ignored }
            })
        })
    }

    fn ignores(&self, application: Id, version: Option<Id>) -> bool {
        self.ignored.get(&application).is_some_and(|side| {
            side.as_ref()
                .is_none_or(|versions| version.is_some_and(|id| versions.contains_key(&id)))
        })
    }
}

fn resolve(
    db: &mut Db,
    selectors: &[Selector],
    absent: &mut Vec<String>,
) -> Result<HashMap<Id, Side>> {
    let mut sides = HashMap::new();
    for selector in selectors {
        let application = applications::named_in(db, "pacticipant", &selector.application)?;
        let side = sides.entry(application.id).or_insert(Some(BTreeMap::new()));
        match selector.versions(db, &application)? {
            None => *side = None,
            Some(versions) if versions.is_empty() => absent.push(selector.absence(&application)),
            Some(versions) => versions.into_iter().for_each(|version| include(side, version)),
        }
    }
    Ok(sides)
}

fn include(side: &mut Side, version: Version) {
    if let Some(versions) = side {
        versions.insert(version.id, version.number);
    }
}

/// Finds the integrations of the named applications, and gives their partners a side too.
fn add_partners(
    db: &mut Db,
    question: &Question,
    sides: &mut HashMap<Id, Side>,
) -> Result<HashMap<Id, Integration>> {
    let mut pairs = Vec::new();
    for named in sides.keys() {
        pairs.append(&mut db.integrations_of(*named)?);
    }
    if question.target.is_none() && question.selectors.len() > 1 {
        pairs.retain(|pair| {
            sides.contains_key(&pair.consumer_id) && sides.contains_key(&pair.provider_id)
        });
    }
    let parties = pairs.iter().flat_map(|pair| [pair.consumer_id, pair.provider_id]);
    let partners = parties.filter(|id| !sides.contains_key(id)).unique().collect_vec();
    sides
        .extend(partners.iter().map(|id| (*id, question.target.as_ref().map(|_| BTreeMap::new()))));
    if let Some(target) = &question.target {
        for version in target.versions(db, &partners)? {
            include(sides.entry(version.application_id).or_default(), version);
        }
    }
    Ok(pairs.into_iter().map(|pair| (pair.id, pair)).collect())
}

fn publications(
    db: &mut Db,
    integrations: &HashMap<Id, Integration>,
    sides: &HashMap<Id, Side>,
) -> Result<Vec<Publication>> {
    let consumers = integrations.values().map(|pair| pair.consumer_id).unique();
    let versions = consumers.flat_map(|id| sides[&id].iter().flat_map(BTreeMap::keys));
    let mut found = db.publications_of(&versions.copied().collect_vec())?;
    found.retain(|publication| integrations.contains_key(&publication.content.integration_id));
    for pair in integrations.values().filter(|pair| sides[&pair.consumer_id].is_none()) {
        for kind in ContractKind::ALL {
            found.append(&mut db.publications(pair.id, kind, Among::All, Window::ALL)?);
        }
    }
    found.sort_by_cached_key(|Publication { version_id, content, .. }| {
        let pair = &integrations[&content.integration_id];
        (&pair.consumer, -version_id, &pair.provider, content.kind)
    });
    Ok(found)
}

/// Takes each content with its provider's side.
fn checks(db: &mut Db, contents: Vec<(Id, &Side)>) -> Result<HashMap<Id, Vec<Check>>> {
    let pairs = contents
        .iter()
        .flat_map(|(content, side)| side.iter().flatten().map(|(id, _)| (*content, *id)));
    let pairs = pairs.take(MOST_PAIRS + 1).collect_vec();
    if pairs.len() > MOST_PAIRS {
        return Err(Error::invalid("q", "these selectors name too many versions; narrow them"));
    }
    let open = contents.iter().filter(|(_, side)| side.is_none()).map(|(content, _)| *content);
    let mut results = db.results_of_pairs(&pairs)?;
    results.append(&mut db.results_of_each(&open.collect_vec())?);
    results.sort_by_key(|result| -result.id);
    let mut results = results.into_iter().into_group_map_by(|result| result.content_id);
    let checks_of = |(content, side): (Id, &Side)| {
        let mut by_version: BTreeMap<Id, Check> = BTreeMap::new();
        let check = |provider_version| Check {
            provider_version,
            is_required: side.is_some(),
            results: Vec::new(),
        };
        by_version.extend(
            side.iter().flatten().map(|(id, number)| (*id, check(Some((*id, number.clone()))))),
        );
        for result in results.remove(&content).unwrap_or_default() {
            let new = || check(Some((result.version_id, result.version.clone())));
            by_version.entry(result.version_id).or_insert_with(new).results.push(result);
        }
        // A consumer needs its provider: with no version to check against, the contract lacks one.
        let lacking = by_version.is_empty().then(|| check(None));
        (content, by_version.into_values().rev().chain(lacking).collect())
    };
    Ok(contents.into_iter().map(checks_of).collect())
}

//! Every contract that a question touches, and what each provider version made of it.

use std::collections::{BTreeMap, HashMap};

use contract_model::{
    ContractKind,
    gate::{Assessment, Pair, Policy},
};
use contract_store::{Among, Content, Db, Id, Integration, Publication, Verification, Window};
use itertools::Itertools;

use super::{
    Question,
    meeting::{Meeting, Side},
    policy,
};
use crate::{
    app::registry,
    error::{Error, Result},
};

/// The most pairs of content and named provider version that one question may ask about.
const MOST_PAIRS: usize = 1_000_000;

pub struct Evidence {
    pub meeting: Meeting,
    pub policy: Policy,
    /// In the order of display: by consumer, its newest version first, then by provider.
    pub publications: Vec<Publication>,
    /// What each content needs, newest provider version first.
    checks: HashMap<Id, Vec<Check>>,
    /// What says no besides the pairs, each with the version that it is about, if that exists.
    pub objections: Vec<(Option<Id>, String)>,
}

pub struct Check {
    pub provider_version: Option<(Id, String)>,
    /// Whether the question asks for this very version, and not for whichever have results.
    pub is_required: bool,
    /// The one that counts first, then latest first.
    pub results: Vec<Verification>,
    pub assessment: Assessment,
}

/// A contract of a consumer version, against one provider version.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub pair: &'a Integration,
    pub publication: &'a Publication,
    pub check: &'a Check,
    pub is_ignored: bool,
}

impl Item<'_> {
    pub fn provider_version_id(&self) -> Option<Id> {
        self.check.provider_version.as_ref().map(|(id, _)| *id)
    }

    pub fn to_pair(self) -> Pair {
        Pair {
            consumer: self.pair.consumer.clone(),
            consumer_version: self.publication.version.clone(),
            provider: self.pair.provider.clone(),
            provider_version: self.check.provider_version.clone().map(|(_, number)| number),
            kind: self.publication.content.kind,
            digest: self.publication.content.digest,
            ignored: self.is_ignored,
            evidence: self.check.assessment,
        }
    }
}

impl Evidence {
    pub fn gather(db: &mut Db, question: &Question) -> Result<Self> {
        let meeting = Meeting::of(db, question)?;
        let policy = meeting.environment.as_ref().map(policy::of).transpose()?.unwrap_or_default();
        let objections = meeting.absent.iter().map(|absence| (None, absence.clone())).collect_vec();
        let has_target = question.target.is_some();
        let publications = if objections.is_empty() {
            publications(db, &meeting, has_target)?
        } else {
            Vec::new()
        };
        let contents =
            publications.iter().map(|found| found.content).unique_by(|content| content.id);
        let providers = |content: &Content| {
            &meeting.sides[&meeting.integrations[&content.integration_id].provider_id]
        };
        let checks = checks(
            db,
            contents.map(|content| (content.id, providers(&content))).collect(),
            &policy,
        )?;
        let mut evidence = Self { meeting, policy, publications, checks, objections };
        if has_target && evidence.meeting.absent.is_empty() {
            evidence.add_remarks(db, question)?;
        }
        Ok(evidence)
    }

    /// There can be far more of these than of anything stored, so they are made one at a time.
    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        let meeting = &self.meeting;
        self.publications.iter().flat_map(move |publication| {
            let pair = &meeting.integrations[&publication.content.integration_id];
            let consumer = (pair.consumer_id, Some(publication.version_id));
            let (is_brought, is_ignored) =
                (meeting.brings(consumer.0, consumer.1), meeting.ignores(consumer.0, consumer.1));
            self.checks[&publication.content.id].iter().filter_map(move |check| {
                let mut item = Item { pair, publication, check, is_ignored };
                let version = item.provider_version_id();
                item.is_ignored |= meeting.ignores(pair.provider_id, version);
                // Two versions that are both there already are no concern of this question.
                (is_brought || meeting.brings(pair.provider_id, version)).then_some(item)
            })
        })
    }
}

fn publications(db: &mut Db, meeting: &Meeting, has_target: bool) -> Result<Vec<Publication>> {
    let Meeting { integrations, sides, subjects, .. } = meeting;
    let consumers = integrations.values().map(|pair| pair.consumer_id).unique();
    let (named, others): (Vec<_>, Vec<_>) = consumers.partition(|id| subjects.contains(id));
    let versions = |consumers: &[Id]| {
        consumers
            .iter()
            .flat_map(|id| sides[id].iter().flat_map(BTreeMap::keys))
            .copied()
            .collect_vec()
    };
    let mut found = db.publications_of(&versions(&named))?;
    for provider in integrations
        .values()
        .map(|pair| pair.provider_id)
        .filter(|id| subjects.contains(id))
        .unique()
    {
        found.append(&mut db.publications_for(provider, &versions(&others))?);
        if has_target {
            found.append(&mut registry::required_of(db, provider)?);
        }
    }
    found.retain(|publication| integrations.contains_key(&publication.content.integration_id));
    for pair in integrations.values().filter(|pair| sides[&pair.consumer_id].is_none()) {
        for kind in ContractKind::ALL {
            found.append(&mut db.publications(pair.id, kind, Among::All, Window::ALL)?);
        }
    }
    found.sort_by_cached_key(|Publication { version_id, content, .. }| {
        let pair = &integrations[&content.integration_id];
        (&pair.consumer, -version_id, &pair.provider, content.kind, content.id)
    });
    found.dedup_by_key(|publication| (publication.version_id, publication.content.id));
    Ok(found)
}

/// Takes each content with its provider's side.
fn checks(
    db: &mut Db,
    contents: Vec<(Id, &Side)>,
    policy: &Policy,
) -> Result<HashMap<Id, Vec<Check>>> {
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
    let mut results = results.into_iter().into_group_map_by(|result| result.content_id);
    let now = db.now.utc();
    let checks_of = |(content, side): (Id, &Side)| {
        let required =
            side.iter().flatten().map(|(id, number)| ((*id, number.clone()), Vec::new()));
        let mut by_version = BTreeMap::from_iter(required);
        for result in results.remove(&content).unwrap_or_default() {
            by_version.entry((result.version_id, result.version.clone())).or_default().push(result);
        }
        let check = |(provider_version, mut results): (_, Vec<Verification>)| {
            let assessment = Assessment::of(results.iter().map(Verification::run), policy, now);
            results.sort_by_key(|it| (assessment.run.is_none_or(|run| run.id != it.id), -it.id));
            Check { provider_version, is_required: side.is_some(), results, assessment }
        };
        // A consumer needs its provider: with no version to check against, the contract lacks one.
        let versions =
            by_version.into_iter().rev().map(|(version, results)| (Some(version), results));
        (content, versions.pad_using(1, |_| (None, Vec::new())).map(check).collect())
    };
    Ok(contents.into_iter().map(checks_of).collect())
}

//! Freezing the gate's answer, and acting on it in the same transaction.

use contract_model::{
    api::gate::{Decide, Decided, DecisionSummary, Judgement},
    gate::{Action, Decision, Named, Record, Verdict},
};
use contract_store::{Db, Environment, PlacementKind, Version, Window};
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{Question, Replacing, Selector, answer, evidence::Evidence};
use crate::{
    app::{access::limits, pick::Pick, placements},
    error::{Error, OrNotFound, Result},
    http::Links,
};

/// Writes take turns, so two pipelines cannot each pass and together break.
pub fn decide(db: &mut Db, links: &Links, request: Decide) -> Result<Decided> {
    let Decide { question: ask, action, if_deployable } = request;
    let instances = ask.versions.iter().map(|subject| subject.instance.clone()).collect_vec();
    let kind = match action {
        Action::Question => None,
        Action::Deployment => Some(PlacementKind::Deployment),
        Action::Release => Some(PlacementKind::Release),
    };
    if kind.is_some() && ask.versions.iter().any(|subject| subject.version.is_none()) {
        return Err(Error::invalid(
            "versions",
            "a version that is recorded must be named by its number",
        ));
    }
    if kind == Some(PlacementKind::Deployment)
        && !ask.versions.iter().map(|it| (&it.application, &it.instance)).all_unique()
    {
        return Err(Error::invalid(
            "versions",
            "one instance of an application can hold only one version",
        ));
    }
    let mut question = Question::try_from(ask)?;
    if kind == Some(PlacementKind::Release) {
        question.selectors.iter_mut().for_each(|selector| selector.replacing = Replacing::Nothing);
    }
    let evidence = Evidence::gather(db, &question)?;
    let environment = evidence.meeting.environment.as_ref();
    let environment = environment
        .ok_or_else(|| Error::invalid("environment", "is missing: a decision is about one"))?;
    if kind.is_some() && !evidence.meeting.absent.is_empty() {
        return Err(Error::invalid("versions", evidence.meeting.absent.join(" ")));
    }
    let judgement = answer::judgement(db, Some(links), &evidence)?;
    let kind = kind.filter(|_| !if_deployable || judgement.verdict == Verdict::Yes);
    let action = if kind.is_some() { action } else { Action::Question };
    let decision = freeze(db, action, &question, environment, &evidence, &judgement)?;
    for ((_, version), instance) in evidence.meeting.named.iter().zip(&instances) {
        if let Some(kind) = kind {
            placements::put(
                db,
                kind,
                environment,
                version,
                instance.as_deref().filter(|_| kind == PlacementKind::Deployment),
            )?;
        }
    }
    Ok(Decided { judgement, recorded: kind.is_some(), decision })
}

/// Keeps what the gate says of a deployment or release that is about to be recorded regardless.
pub fn witness(
    db: &mut Db,
    kind: PlacementKind,
    environment: &Environment,
    version: &Version,
    instance: Option<&str>,
) -> Result<()> {
    let selector = Selector {
        application: db.application_by_id(version.application_id)?.name,
        version: Some(version.number.clone()),
        replacing: replacing(kind, instance),
        ..Selector::default()
    };
    let target = Some(Pick::live_in(environment.details.name.clone()));
    let question = Question { selectors: vec![selector], target, ignored: Vec::new() };
    let evidence = Evidence::gather(db, &question)?;
    let judgement = answer::judgement(db, None, &evidence)?;
    let action =
        if kind == PlacementKind::Deployment { Action::Deployment } else { Action::Release };
    freeze(db, action, &question, environment, &evidence, &judgement).map(drop)
}

fn replacing(kind: PlacementKind, instance: Option<&str>) -> Replacing {
    match kind {
        PlacementKind::Deployment => Replacing::Instance(instance.map(str::to_owned)),
        PlacementKind::Release => Replacing::Nothing,
    }
}

fn freeze(
    db: &mut Db,
    action: Action,
    question: &Question,
    environment: &Environment,
    evidence: &Evidence,
    judgement: &Judgement,
) -> Result<Decision> {
    let named =
        |it: &Selector| Named { application: it.application.clone(), version: it.version.clone() };
    let is_resolved = evidence.meeting.absent.is_empty();
    let record = Record {
        action,
        versions: if is_resolved {
            judgement.versions.clone()
        } else {
            question.selectors.iter().map(named).collect()
        },
        environment: environment.details.name.clone(),
        ignored: question.ignored.iter().map(named).collect(),
        policy: evidence.policy,
        at: db.now.utc(),
        publisher: db.caller().map(|caller| caller.name.clone()).unwrap_or_default(),
        live: evidence.meeting.met_versions(),
        pairs: judgement.pairs.iter().map(|explained| explained.pair.clone()).collect(),
        objections: evidence.objections.iter().map(|(_, text)| text.clone()).collect(),
        verdict: judgement.verdict,
    };
    record.versions.iter().try_for_each(|named| limits::application(db, &named.application))?;
    limits::environment(db, environment)?;
    let decision = record.seal();
    db.note(format!("decision {} says {}", decision.id, judgement.verdict.word()));
    if db.decision(decision.id)?.is_none() {
        let applications =
            decision.record.versions.iter().map(|it| it.application.as_str()).dedup().collect_vec();
        let summary = json!(DecisionSummary::from(&decision)).to_string();
        db.create_decision(decision.id, &applications, &summary, &json!(decision).to_string())?;
    }
    Ok(decision)
}

pub fn find(db: &mut Db, id: &str) -> Result<Decision> {
    let stored = id.parse().ok().map(|id| db.decision(id)).transpose()?.flatten();
    read(&stored.or_not_found(|| format!("The decision `{id}`"))?)
}

/// Newest first.
pub fn list(
    db: &mut Db,
    application: Option<&str>,
    window: Window,
) -> Result<Vec<DecisionSummary>> {
    db.decisions(application, window)?.iter().map(|summary| read(summary)).collect()
}

fn read<T: DeserializeOwned>(stored: &str) -> Result<T> {
    serde_json::from_str(stored)
        .map_err(|error| Error::Internal(format!("a stored decision: {error}")))
}

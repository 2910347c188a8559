//! The gate, as a person asks it.

use contract_model::{
    api::gate::{Ask, DecisionSummary, Judgement, Subject},
    gate::Verdict,
};
use contract_store::{Db, Environment, Version, Window};

use super::{Placed, versions};
use crate::{
    app::{
        Level, applications,
        gate::{self, decisions},
    },
    error::Result,
    http::Links,
};

const SUGGESTED_VERSIONS: Window = Window::first(20);
const RECENT_DECISIONS: Window = Window::first(5);

/// Whether a version can go to an environment, or else meet the other main branches.
pub struct Prospect {
    pub application: String,
    pub version: String,
    pub environment: Option<String>,
    pub verdict: Verdict,
    /// The first thing that makes the verdict what it is.
    pub reason: String,
}

/// One version against an environment, a tag, or else the main branches.
pub fn ask(subject: Subject, environment: Option<String>, tag: Option<String>) -> Ask {
    let main_branch = environment.is_none() && tag.is_none();
    Ask { versions: vec![subject], environment, tag, main_branch, ignore: Vec::new() }
}

pub(super) fn prospect(
    db: &mut Db,
    application: &str,
    version: &Version,
    environment: Option<&Environment>,
) -> Result<Prospect> {
    let (application, version) = (application.to_owned(), version.number.clone());
    let environment = environment.map(|it| it.details.name.clone());
    let subject = Subject {
        application: application.clone(),
        version: Some(version.clone()),
        ..Subject::default()
    };
    let question = ask(subject, environment.clone(), None).try_into()?;
    let Judgement { verdict, notices, pairs, .. } =
        gate::explain(db, &Links::new(String::new()), &question)?;
    let objection = notices.into_iter().find(|it| it.level == Level::Error).map(|it| it.text);
    let worst =
        pairs.into_iter().find(|it| it.pair.evidence.verdict == verdict).map(|it| it.reason);
    let reason = objection.or(worst).unwrap_or_default();
    Ok(Prospect { application, version, environment, verdict, reason })
}

/// What there is to choose from, and the answer once something is chosen.
#[derive(Default)]
pub struct Inquiry {
    pub applications: Vec<String>,
    pub environments: Vec<String>,
    pub versions: Vec<Placed>,
    pub judgement: Option<Judgement>,
    pub decisions: Vec<DecisionSummary>,
}

/// A subject that names no version, branch or tag is the application's head.
pub fn inquire(db: &mut Db, links: &Links, ask: Option<Ask>) -> Result<Inquiry> {
    let mut inquiry = Inquiry {
        applications: db.application_names("", Window::ALL)?.into_iter().map(|it| it.1).collect(),
        environments: db.environments()?.into_iter().map(|it| it.details.name).collect(),
        ..Inquiry::default()
    };
    let name = ask.as_ref().map(|ask| ask.versions[0].application.as_str());
    inquiry.decisions = decisions::list(db, name, RECENT_DECISIONS)?;
    let Some(mut ask) = ask else { return Ok(inquiry) };
    let subject = &mut ask.versions[0];
    let id = applications::named_in(db, "application", &subject.application)?.id;
    if [&subject.version, &subject.branch, &subject.tag].iter().all(|it| it.is_none()) {
        subject.version = versions::heads(db, &[id])?.remove(&id).map(|head| head.number);
    }
    let recent = db.versions(id, SUGGESTED_VERSIONS)?;
    inquiry.versions = versions::place(db, recent)?;
    inquiry.judgement = Some(gate::explain(db, links, &ask.try_into()?)?);
    Ok(inquiry)
}

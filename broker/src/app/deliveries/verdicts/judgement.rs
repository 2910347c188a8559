//! What the gate says of one version, to those who watch it.

use std::time::Duration;

use contract_model::{api::deliveries::Topic, gate::Verdict};
use contract_store::{Db, Id, RefKind, Time, Version, Window};
use itertools::Itertools;

use super::{Watchers, doubts::Doubt};
use crate::{
    app::{
        Level,
        deliveries::{
            queue::after,
            statuses,
            webhooks::{
                deliveries,
                parameters::{Parameters, paths},
            },
        },
        gate::{self, Question, Selector},
        pick::Pick,
    },
    error::{Error, Result},
};

/// How long a consumer's build may take from naming its version to publishing its contracts.
const CONTRACTS_COME_WITHIN: Duration = Duration::from_secs(600);

/// The answer to one question.
#[derive(Clone)]
pub struct Finding {
    /// `None` is can-i-merge.
    pub environment: Option<String>,
    pub verdict: Verdict,
    pub reason: String,
}

pub struct Judgement {
    version: Id,
    findings: Vec<Finding>,
    again_at: Option<Time>,
}

impl Judgement {
    /// `None` if the version is gone or nobody watches it.
    pub fn of(db: &mut Db, id: Id) -> Result<Option<Self>> {
        let Some((version, watchers)) = Watchers::of_version(db, id)? else { return Ok(None) };
        let awaits_until = awaits_contracts_until(db, &version)?;
        let mut findings = Vec::new();
        for environment in watchers.questions() {
            let (verdict, reason) = match ask(db, &watchers.application, &version, &environment)? {
                (Verdict::Yes, _) if awaits_until.is_some() => {
                    (Verdict::Unknown, "Waiting for this version's contracts.".to_owned())
                }
                answer => answer,
            };
            findings.push(Finding { environment, verdict, reason });
        }
        let again_at = awaits_until.filter(|time| *time != Time::END);
        Ok(Some(Self { version: id, findings, again_at }))
    }

    pub fn announce(self, db: &mut Db) -> Result<()> {
        let Some((version, watchers)) = Watchers::of_version(db, self.version)? else {
            return Ok(());
        };
        if let Some(time) = self.again_at {
            Doubt::Version(version.id).raise_at(db, time)?;
        }
        if let Some(repository) = &watchers.repository {
            statuses::want(db, repository, &version, &self.findings)?;
        }
        self.findings.iter().try_for_each(|finding| tell_webhooks(db, &watchers, &version, finding))
    }
}

fn ask(
    db: &mut Db,
    application: &str,
    version: &Version,
    environment: &Option<String>,
) -> Result<(Verdict, String)> {
    let selector = Selector {
        application: application.to_owned(),
        version: Some(version.number.clone()),
        ..Selector::default()
    };
    let target = environment.clone().map_or(Pick::MainHead(RefKind::Branch), Pick::live_in);
    let question =
        Question { selectors: vec![selector], target: Some(target), ignored: Vec::new() };
    match gate::judge(db, &question) {
        Ok(answer) => {
            let level = if answer.verdict == Verdict::Yes { Level::Success } else { Level::Error };
            let notice = answer.notices.into_iter().find(|notice| notice.level == level);
            Ok((answer.verdict, notice.map(|notice| notice.text).unwrap_or_default()))
        }
        Err(error @ Error::Store(_)) => Err(error),
        Err(Error::Internal(error)) => {
            tracing::error!(application, version = version.number, error);
            Ok((Verdict::Unknown, "The broker failed to answer.".to_owned()))
        }
        // Such as an environment that has been deleted.
        Err(refusal) => Ok((Verdict::Unknown, refusal.to_string())),
    }
}

/// A version without contracts passes every gate. If the main branch had some before it, its build
/// has not got that far, and may never. If only other recent versions had, it gets a while.
fn awaits_contracts_until(db: &mut Db, version: &Version) -> Result<Option<Time>> {
    let application = version.application_id;
    if has_contracts(db, std::slice::from_ref(version))? {
        return Ok(None);
    }
    if let Some(name) = db.application_by_id(application)?.details.main_branch
        && let Some(main) = db.find_ref(application, RefKind::Branch, &name)?
        && let base = db.versions_before(main.id, version.id, Window::first(1))?
        && has_contracts(db, &base)?
    {
        return Ok(Some(Time::END));
    }
    let until = after(version.created_at, CONTRACTS_COME_WITHIN);
    let mut recent = db.versions(application, Window::first(10))?;
    recent.retain(|it| it.id < version.id);
    Ok((until > db.now && has_contracts(db, &recent)?).then_some(until))
}

fn has_contracts(db: &mut Db, versions: &[Version]) -> Result<bool> {
    Ok(!db.publications_of(&versions.iter().map(|it| it.id).collect_vec())?.is_empty())
}

fn tell_webhooks(
    db: &mut Db,
    watchers: &Watchers,
    version: &Version,
    finding: &Finding,
) -> Result<()> {
    let Finding { environment, verdict, reason } = finding;
    let asking = watchers.webhooks.0.iter().filter(|it| it.settings.environment == *environment);
    let asking = asking.collect_vec();
    if asking.is_empty() {
        return Ok(());
    }
    let (place, verdict) = (environment.as_deref().unwrap_or_default(), verdict.word());
    let known = db.swap_known_verdict(version.id, place, verdict)?;
    for webhook in asking {
        // A version starts as unknown. Of one that is older than the webhook, a first verdict is no news.
        let first = (version.created_at >= webhook.created_at).then_some(Verdict::Unknown.word());
        let Some(previous) = known.as_deref().or(first).filter(|it| *it != verdict) else {
            continue;
        };
        let page =
            paths().explanation(&watchers.application, &version.number, environment.as_deref());
        let mut parameters = Parameters::default();
        parameters.add_application(
            db,
            "application",
            version.application_id,
            &watchers.application,
        )?;
        parameters.add_version(db, "application", version.id)?;
        parameters.set("environment", place);
        parameters.set("verdict", verdict);
        parameters.set("previousVerdict", previous);
        parameters.set("reason", reason);
        parameters.set("explanationUrl", page.href);
        deliveries::queue(db, webhook, Topic::VerdictChanged, &parameters.cause())?;
    }
    Ok(())
}

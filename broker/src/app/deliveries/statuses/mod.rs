//! Commit statuses. Each commit has one row, with the state that it should show and the one that it
//! does. Whatever is wanted at the moment of sending is sent, so no old state waits in a queue.

pub mod commits;
mod hosts;
mod location;
pub mod repositories;

use std::time::Duration;

use contract_model::{api::deliveries::CommitState, gate::Verdict};
use contract_store::{
    Db, Time, Version,
    deliveries::{CommitStatus, Repository, Secret},
};
use tokio::sync::Notify;

use self::hosts::Reception;
use super::{
    call::{Attempt, Call},
    queue::{Claim, Retries, after},
    safety::Vault,
    secrets,
    verdicts::Finding,
};
use crate::{error::Result, http::Links};

const OUTAGE_PAUSE: Duration = Duration::from_secs(3600);

/// The environments that a repository asks about. `None` is can-i-merge.
pub fn questions(repository: &Repository) -> Vec<Option<String>> {
    match repository.environments.as_str() {
        "" => vec![None],
        names => names.lines().map(|name| Some(name.to_owned())).collect(),
    }
}

/// Sets what the version's commit should show: the worst of the answers to its questions.
pub fn want(db: &mut Db, to: &Repository, version: &Version, findings: &[Finding]) -> Result<()> {
    let Some(sha) = commits::commit_of(db, version)? else { return Ok(()) };
    let answers: Option<Vec<&Finding>> = (questions(to).iter())
        .map(|question| findings.iter().find(|finding| finding.environment == *question))
        .collect();
    // If the questions have just changed, the version is in doubt again.
    let with = |verdict| answers.iter().flatten().find(|finding| finding.verdict == verdict);
    let Some(worst) = with(Verdict::No).or(with(Verdict::Unknown)).or(with(Verdict::Yes)) else {
        return Ok(());
    };
    let old = db.commit_status(version.application_id, &sha)?;
    let requests = old.as_ref().map_or(0, |old| old.requests);
    let (wanted, description) = match (worst.verdict, &worst.environment) {
        (Verdict::Yes, _) if hosts::is_nearly_full(to.kind, requests) => (
            CommitState::Pending,
            "This commit can take no more statuses. Push a new one.".to_owned(),
        ),
        (Verdict::Yes, None) => (CommitState::Success, "Safe to merge.".to_owned()),
        (Verdict::Yes, Some(_)) => (
            CommitState::Success,
            format!("Safe to deploy to {}.", to.environments.replace('\n', ", ")),
        ),
        (Verdict::No, _) => (CommitState::Failure, worst.reason.clone()),
        (Verdict::Unknown, _) => (CommitState::Pending, worst.reason.clone()),
    };
    let mut status = CommitStatus {
        application_id: version.application_id,
        sha,
        version_id: version.id,
        environment: worst.environment.clone(),
        wanted,
        description,
        sent: None,
        requests,
        attempts: 0,
        error: None,
        due_at: db.now,
    };
    if let Some(old) = old {
        let is_same_page = (old.version_id, &old.environment) == (version.id, &status.environment);
        if old.version_id > version.id || (is_same_page && old.wanted == wanted) {
            return Ok(());
        }
        status.sent = old.sent.filter(|_| is_same_page);
    }
    if status.sent.as_deref() == Some(wanted.word()) {
        status.due_at = Time::END;
    }
    StatusClaim::bell().notify_one();
    Ok(db.save_commit_status(status)?)
}

pub struct StatusClaim {
    repository: Repository,
    status: CommitStatus,
    application: String,
    version: String,
    secret: Option<Secret>,
    until: Time,
}

impl Claim for StatusClaim {
    fn bell() -> &'static Notify {
        static BELL: Notify = Notify::const_new();
        &BELL
    }

    fn is_any_due(db: &mut Db) -> Result<bool> {
        Ok(!db.due_repositories(1)?.is_empty())
    }

    fn take(db: &mut Db, most: i64, until: Time) -> Result<Vec<Self>> {
        let claims = db.due_repositories(most)?.into_iter().map(|repository| {
            let id = repository.application_id;
            db.occupy_repository(id, until)?;
            // From here on the host may show either state, even if no answer ever comes.
            let due = db.next_commit_status(id)?;
            let status = CommitStatus { sent: None, requests: due.requests + 1, ..due };
            db.save_commit_status(status.clone())?;
            let version = db.versions_by_id(&[status.version_id])?.pop();
            Ok(Self {
                application: db.application_by_id(id)?.name,
                version: version.map(|version| version.number).unwrap_or_default(),
                secret: db.secret(&repository.secret)?,
                repository,
                status,
                until,
            })
        });
        claims.collect()
    }

    fn call(&self, vault: &Vault, links: &Links) -> Result<Call, String> {
        let Self { repository, status, application, version, secret, .. } = self;
        let endpoint = repository.endpoint.parse().map_err(|_| "the URL is not valid")?;
        let token =
            secrets::reveal(secret.as_ref().ok_or("the secret is gone")?, vault, &endpoint)?;
        let links = links.for_others(&repository.base_url);
        hosts::call(repository, status, application, version, &links, token.trim())
    }

    fn finish(self, db: &mut Db, attempt: &Attempt, retries: &Retries) -> Result<()> {
        let Self { repository, status: claimed, until, .. } = self;
        let was_held = db.release_repository(repository.application_id, until)?;
        let Some(mut status) = db.commit_status(claimed.application_id, &claimed.sha)? else {
            return Ok(());
        };
        match hosts::reception(repository.kind, claimed.wanted, attempt) {
            // It may have landed after what another replica has sent since.
            _ if !was_held => (status.sent, status.due_at) = (None, db.now),
            Reception::RateLimited(wait) => {
                db.pause_repositories(&repository.secret, after(db.now, wait))?;
            }
            // Something else is wanted by now, and is due.
            _ if status != claimed => {}
            Reception::Shown => {
                status.sent = Some(status.wanted.into());
                (status.attempts, status.error, status.due_at) = (0, None, Time::END);
            }
            Reception::Failed(error) => {
                tracing::warn!(application = self.application, commit = status.sha, error);
                status.attempts += 1;
                status.due_at = (retries.next(status.attempts, attempt, db.now))
                    .unwrap_or_else(|| after_last_retry(status.wanted, attempt, db.now));
                status.error = Some(error);
            }
        }
        Ok(db.save_commit_status(status)?)
    }
}

/// A host that is away may still show a success, so what is to replace that outlasts any outage.
fn after_last_retry(wanted: CommitState, last: &Attempt, now: Time) -> Time {
    let is_refused = last.response.as_ref().is_ok_and(|response| response.status < 500);
    if is_refused || wanted == CommitState::Success { Time::END } else { after(now, OUTAGE_PAUSE) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::deliveries::call::{Message, Response};

    #[test]
    fn only_a_success_or_a_refused_status_is_given_up() {
        let is_given_up = |wanted, status: Option<u16>| {
            let message = Message { headers: Default::default(), body: String::new() };
            let response = status.map(|status| Response { status, message }).ok_or(String::new());
            let last = Attempt { at: Time::now(), request: None, response };
            after_last_retry(wanted, &last, last.at) == Time::END
        };
        assert!(!is_given_up(CommitState::Failure, None));
        assert!(!is_given_up(CommitState::Pending, Some(503)));
        assert!(is_given_up(CommitState::Failure, Some(422)));
        assert!(is_given_up(CommitState::Success, None));
    }
}

//! Where each application's statuses go.

use contract_model::api::deliveries::{NewRepository, RepositorySummary, StatusSummary};
use contract_store::{Db, Time, deliveries::Repository};
use itertools::Itertools;

use super::{StatusClaim, hosts, location};
use crate::{
    app::{
        applications, check_name,
        deliveries::{queue::Claim, safety::Guard, secrets, verdicts::doubts::Doubt},
        environments,
    },
    error::{Error, OrNotFound, Result},
};

const LONGEST_NAME: usize = 255;
const STATUSES_SHOWN: i64 = 50;

/// `base_url` is where the user sees the broker.
pub fn save(
    db: &mut Db,
    guard: &Guard,
    application: &str,
    new: NewRepository,
    base_url: String,
) -> Result<RepositorySummary> {
    let application_id = applications::ensure(db, application)?.id;
    let (kind, endpoint) = location::endpoint(&new)?;
    guard.route(&endpoint).map_err(|cause| Error::invalid("url", cause))?;
    secrets::check_use(db, "secret", &new.secret, &endpoint)?;
    let status_name = new.status_name.unwrap_or_else(|| format!("contract-broker/{application}"));
    let status_name = hosts::fit(&status_name, LONGEST_NAME);
    check_name("statusName", &status_name)?;
    new.username.iter().try_for_each(|name| check_name("username", name))?;
    let named =
        new.environments.iter().map(|name| environments::named_in(db, "environments", name));
    let environments =
        named.process_results(|all| all.map(|it| it.details.name).unique().join("\n"))?;
    let repository = Repository {
        application_id,
        kind,
        endpoint: endpoint.into(),
        secret: new.secret,
        username: new.username,
        environments,
        status_name,
        base_url,
        paused_until: Time::BEGINNING,
    };
    // GitHub tells neither repositories nor statuses apart by case.
    let place = |it: &Repository| (it.endpoint.to_lowercase(), it.status_name.to_lowercase());
    for other in db.repositories()? {
        match (other.application_id == application_id, place(&other) == place(&repository)) {
            (true, false) => db.delete_commit_statuses(application_id)?,
            // Each would overwrite the other's answer.
            (false, true) => {
                let other = db.application_by_id(other.application_id)?.name;
                return Err(Error::invalid("statusName", format!("{other} already uses it there")));
            }
            _ => {}
        }
    }
    db.save_repository(repository)?;
    db.retry_commit_statuses(application_id)?;
    StatusClaim::bell().notify_one();
    Doubt::Application(application_id).raise(db)?;
    show(db, application)
}

pub fn show(db: &mut Db, application: &str) -> Result<RepositorySummary> {
    let repository = find(db, application)?;
    let mut statuses = Vec::new();
    for status in db.commit_statuses(repository.application_id, STATUSES_SHOWN)? {
        let version = db.versions_by_id(&[status.version_id])?.pop();
        statuses.push(StatusSummary {
            commit: status.sha,
            version: version.map(|version| version.number).unwrap_or_default(),
            wanted: status.wanted,
            sent: status.sent.and_then(|word| word.parse().ok()),
            description: status.description,
            error: status.error,
        });
    }
    Ok(RepositorySummary {
        application: application.to_owned(),
        kind: repository.kind,
        environments: repository.environments.lines().map(str::to_owned).collect(),
        endpoint: repository.endpoint,
        secret: repository.secret,
        status_name: repository.status_name,
        paused_until: (repository.paused_until > db.now).then(|| repository.paused_until.utc()),
        statuses,
    })
}

pub fn delete(db: &mut Db, application: &str) -> Result<()> {
    let repository = find(db, application)?;
    Ok(db.delete_repository(repository.application_id)?)
}

fn find(db: &mut Db, application: &str) -> Result<Repository> {
    let id = applications::find(db, application)?.id;
    db.repository(id)?.or_not_found(|| format!("A repository of {application}"))
}

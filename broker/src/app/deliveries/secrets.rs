//! Named secrets. They can be written and used, but never read.

use contract_model::{
    api::deliveries::{NewSecret, SecretSummary},
    text::did_you_mean,
};
use contract_store::{Db, deliveries::Secret};
use itertools::Itertools;
use url::Url;

use super::{
    queue::Claim,
    safety::{HostPattern, Vault},
    statuses::StatusClaim,
    webhooks,
};
use crate::error::{Error, OrNotFound, Result};

const LONGEST_NAME: usize = 100;
const LONGEST_VALUE: usize = 16 * 1024;

/// Changing the hosts takes the value too, so nobody can redirect a secret that they do not know.
pub fn save(db: &mut Db, vault: &Vault, name: &str, new: NewSecret) -> Result<SecretSummary> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    if name.len() > LONGEST_NAME || !name.chars().all(is_plain) {
        let cause = format!("must be at most {LONGEST_NAME} letters, digits, `-`, `_` and `.`");
        return Err(Error::invalid("name", cause));
    }
    if new.value.is_empty() || new.value.len() > LONGEST_VALUE {
        return Err(Error::invalid("value", format!("must have 1 to {LONGEST_VALUE} bytes")));
    }
    let hosts = new.hosts.iter().map(|host| host.parse::<HostPattern>());
    let hosts = hosts.process_results(|mut hosts| hosts.join(" "));
    let hosts = hosts.map_err(|cause| Error::invalid("hosts", cause))?;
    if hosts.is_empty() {
        return Err(Error::invalid("hosts", "must name where the secret may be sent"));
    }
    let sealed =
        vault.check_lasting().and_then(|()| vault.seal(&purpose(name, &hosts), &new.value));
    let sealed = sealed.map_err(|cause| Error::invalid("", cause))?;
    let secret = Secret { name: name.to_owned(), hosts, sealed, updated_at: db.now };
    db.save_secret(&secret)?;
    for repository in db.repositories()?.iter().filter(|it| it.secret == name) {
        db.retry_commit_statuses(repository.application_id)?;
        StatusClaim::bell().notify_one();
    }
    Ok(summary(secret))
}

pub fn list(db: &mut Db) -> Result<Vec<SecretSummary>> {
    Ok(db.secrets()?.into_iter().map(summary).collect())
}

pub fn delete(db: &mut Db, name: &str) -> Result<()> {
    db.secret(name)?.or_not_found(|| format!("The secret `{name}`"))?;
    let mut users = Vec::new();
    for webhook in db.webhooks()? {
        if webhooks::secret_names(&webhook.settings).iter().any(|used| used == name) {
            users.push(format!("the webhook {}", webhook.uuid));
        }
    }
    for repository in db.repositories()?.iter().filter(|it| it.secret == name) {
        let application = db.application_by_id(repository.application_id)?;
        users.push(format!("the repository of {}", application.name));
    }
    if !users.is_empty() {
        return Err(Error::Conflict(format!(
            "The secret `{name}` is used by {}.",
            users.join(", ")
        )));
    }
    Ok(db.delete_secret(name)?)
}

/// Checks, for the field of a form, that there is such a secret and that it may go to the URL.
pub fn check_use(db: &mut Db, field: &str, name: &str, url: &Url) -> Result<()> {
    let Some(secret) = db.secret(name)? else {
        let known = db.secrets()?;
        let hint = did_you_mean(name, known.iter().map(|secret| secret.name.as_str()));
        return Err(Error::invalid(field, format!("there is no secret `{name}`{hint}")));
    };
    check_binding(&secret, url).map_err(|cause| Error::invalid(field, cause))
}

/// The only way to a secret's value.
pub fn reveal(secret: &Secret, vault: &Vault, to: &Url) -> Result<String, String> {
    check_binding(secret, to)?;
    let opened = vault.open(&purpose(&secret.name, &secret.hosts), &secret.sealed);
    opened.map_err(|cause| format!("the secret `{}` cannot be used: {cause}", secret.name))
}

fn check_binding(Secret { name, hosts, .. }: &Secret, url: &Url) -> Result<(), String> {
    if hosts.split(' ').flat_map(str::parse::<HostPattern>).any(|pattern| pattern.matches(url)) {
        return Ok(());
    }
    Err(format!("the secret `{name}` is for {hosts}, and is not sent to {}", url.authority()))
}

fn purpose(name: &str, hosts: &str) -> String {
    format!("secret {name} for {hosts}")
}

fn summary(Secret { name, hosts, updated_at, .. }: Secret) -> SecretSummary {
    let hosts = hosts.split(' ').map(str::to_owned).collect();
    SecretSummary { name, hosts, updated_at: updated_at.utc() }
}

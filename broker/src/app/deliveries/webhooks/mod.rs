//! Webhooks: their settings here, and around them what fires them and how they are sent.

pub mod deliveries;
mod listeners;
pub mod outstanding;
pub mod parameters;
pub mod placeholders;
mod render;
mod template;
pub mod trial;
pub mod triggers;

use contract_model::api::deliveries::Topic;
use contract_store::{
    Db,
    deliveries::{Webhook, WebhookSettings},
};
use itertools::Itertools;
pub use listeners::Listeners;
pub use render::Order;
pub use template::Template;
use uuid::Uuid;

use self::placeholders::Placeholder;
use super::{
    safety::{Safeguards, Vault, mask::STARS},
    secrets,
    verdicts::doubts::Doubt,
};
use crate::{
    app::{Saved, applications, environments},
    error::{Error, OrNotFound, Result},
};

const SEALED_FOR: &str = "webhook request";

/// A webhook as a user gave it.
pub struct Draft {
    /// Its `request` and `sealed_request` are made from the template.
    pub settings: WebhookSettings,
    pub template: Template,
    /// The official clients know nothing of signing, and must not switch it off.
    pub keeps_signing: bool,
}

pub fn find(db: &mut Db, uuid: &str) -> Result<Webhook> {
    db.webhook(uuid)?.or_not_found(|| format!("The webhook `{uuid}`"))
}

/// Those that name exactly this consumer and this provider; all of them if neither is given.
pub fn list(db: &mut Db, consumer: Option<&str>, provider: Option<&str>) -> Result<Vec<Webhook>> {
    for name in consumer.into_iter().chain(provider) {
        applications::find(db, name)?;
    }
    let mut all = db.webhooks()?;
    if consumer.or(provider).is_some() {
        all.retain(|Webhook { settings, .. }| {
            (settings.consumer.as_deref(), settings.provider.as_deref()) == (consumer, provider)
        });
    }
    Ok(all)
}

/// Creates or replaces a webhook. Without a uuid it gets a new one.
pub fn save(
    db: &mut Db,
    safeguards: &Safeguards,
    uuid: Option<String>,
    mut draft: Draft,
) -> Result<Saved<Webhook>> {
    let uuid = uuid.unwrap_or_else(|| Uuid::new_v4().to_string());
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    if !(16..=255).contains(&uuid.len()) || !uuid.chars().all(is_plain) {
        return Err(Error::invalid("uuid", "must be 16 to 255 letters, digits, `-` and `_`"));
    }
    let old = db.webhook(&uuid)?.map(|webhook| webhook.settings);
    if let Some(old) = &old {
        // If the key is lost, the stars that stand in are refused below.
        let template = unseal(old, &safeguards.vault).unwrap_or_else(|_| shown(old));
        draft.template.inherit_credentials(&template);
        if draft.keeps_signing {
            draft.settings.signing_secret.clone_from(&old.signing_secret);
        }
    }
    let settings = check(db, safeguards, draft)?;
    if settings.wants(Topic::VerdictChanged) {
        Doubt::Everything.raise(db)?;
    }
    Ok(Saved { value: db.save_webhook(&uuid, &settings)?, is_new: old.is_none() })
}

pub fn delete(db: &mut Db, uuid: &str) -> Result<()> {
    let webhook = find(db, uuid)?;
    Ok(db.delete_webhook(webhook.id)?)
}

fn check(db: &mut Db, safeguards: &Safeguards, draft: Draft) -> Result<WebhookSettings> {
    let Draft { mut settings, template, .. } = draft;
    let target = template.check(&safeguards.guard)?;
    let parties = [("consumer.name", &settings.consumer), ("provider.name", &settings.provider)];
    for (field, name) in parties {
        name.as_ref().map(|name| applications::named_in(db, field, name)).transpose()?;
    }
    if let Some(name) = &mut settings.environment {
        *name = environments::named_in(db, "environment", name)?.details.name;
    }
    let (masked, mask) = template.masked();
    if mask.holds(STARS) {
        let cause = "has stars for a credential that cannot be carried over; give it again";
        return Err(Error::invalid("request", cause));
    }
    settings.request = masked.to_json();
    for name in secret_names(&settings) {
        secrets::check_use(db, "request", &name, &target)?;
    }
    let sealed =
        (masked != template).then(|| safeguards.vault.seal(SEALED_FOR, &template.to_json()));
    settings.sealed_request =
        sealed.transpose().map_err(|cause| Error::invalid("request", cause))?;
    Ok(settings)
}

/// The request with its credentials masked.
pub fn shown(settings: &WebhookSettings) -> Template {
    Template::from_json(&settings.request)
}

fn unseal(settings: &WebhookSettings, vault: &Vault) -> Result<Template, String> {
    let Some(sealed) = &settings.sealed_request else { return Ok(shown(settings)) };
    let opened = vault.open(SEALED_FOR, sealed).map(|json| Template::from_json(&json));
    opened.map_err(|cause| format!("the webhook's request cannot be read: {cause}"))
}

pub fn secret_names(settings: &WebhookSettings) -> Vec<String> {
    let named = placeholders::all(&settings.request).filter_map(|found| match found {
        Placeholder::Secret(name) => Some(name.to_owned()),
        Placeholder::Parameter(_) => None,
    });
    named.chain(settings.signing_secret.clone()).unique().collect()
}

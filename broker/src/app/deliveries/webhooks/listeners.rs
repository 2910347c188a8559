//! Which webhooks hear of what.

use contract_model::api::deliveries::Topic;
use contract_store::{
    Db, Id, Integration,
    deliveries::{Cause, Webhook, WebhookSettings},
};

use super::deliveries;
use crate::error::Result;

/// Enabled webhooks whose filters have let something through.
pub struct Listeners(pub Vec<Webhook>);

/// A webhook's condition on one side of a contract.
struct Filter<'a> {
    name: Option<&'a str>,
    label: Option<&'a str>,
}

impl<'a> Filter<'a> {
    /// On the consumer, and on the provider.
    fn both(settings: &'a WebhookSettings) -> [Self; 2] {
        let WebhookSettings { consumer, consumer_label, provider, provider_label, .. } = settings;
        [(consumer, consumer_label), (provider, provider_label)]
            .map(|(name, label)| Self { name: name.as_deref(), label: label.as_deref() })
    }

    /// `None` if there is no condition.
    fn admits(&self, db: &mut Db, id: Id, name: &str) -> Result<Option<bool>> {
        Ok(match self.label {
            Some(label) => Some(db.labels_of(&[id])?.iter().any(|found| found.name == label)),
            None => self.name.map(|wanted| wanted == name),
        })
    }
}

pub fn admits_pair(db: &mut Db, settings: &WebhookSettings, pair: &Integration) -> Result<bool> {
    let [consumer, provider] = Filter::both(settings);
    Ok(consumer.admits(db, pair.consumer_id, &pair.consumer)? != Some(false)
        && provider.admits(db, pair.provider_id, &pair.provider)? != Some(false))
}

impl Listeners {
    pub fn of_pair(db: &mut Db, pair: &Integration) -> Result<Self> {
        let candidates = db.webhooks_open_to(&pair.consumer, &pair.provider)?;
        Self::among(candidates, |settings| admits_pair(db, settings, pair))
    }

    /// A verdict is about one application, which either filter may name.
    pub fn of_verdicts(db: &mut Db, id: Id, name: &str) -> Result<Self> {
        Self::among(db.webhooks_for_verdicts()?, |settings| {
            let [consumer, provider] = Filter::both(settings);
            Ok(consumer.admits(db, id, name)?.max(provider.admits(db, id, name)?) != Some(false))
        })
    }

    pub fn all(db: &mut Db) -> Result<Self> {
        Self::among(db.webhooks()?, |settings| Ok(settings.enabled))
    }

    fn among(
        candidates: Vec<Webhook>,
        mut admits: impl FnMut(&WebhookSettings) -> Result<bool>,
    ) -> Result<Self> {
        let mut found = Vec::new();
        for webhook in candidates {
            if admits(&webhook.settings)? {
                found.push(webhook);
            }
        }
        Ok(Self(found))
    }

    pub fn of(&self, topic: Topic) -> impl Iterator<Item = &Webhook> {
        self.0.iter().filter(move |webhook| webhook.settings.wants(topic))
    }

    pub fn want(&self, topic: Topic) -> bool {
        self.of(topic).next().is_some()
    }

    pub fn tell(&self, db: &mut Db, topic: Topic, cause: &Cause) -> Result<()> {
        self.of(topic)
            .try_for_each(|webhook| deliveries::queue(db, webhook, topic, cause).map(drop))
    }
}

//! Verifications that are needed and have not happened, and the builds that were asked for them.

use std::time::Duration;

use contract_model::{
    api::deliveries::{BuildState, DeliveryState, Outstanding, OutstandingQuery, Topic},
    gate::Outcome,
};
use contract_store::{
    Content, Db, Integration, Publication, Time,
    deliveries::{Cause, Delivery},
};
use itertools::Itertools;

use super::{Listeners, deliveries, parameters::Parameters};
use crate::{
    app::{
        applications,
        deliveries::{queue::before, verdicts::followed},
        standing::{self, Standing},
    },
    error::Result,
};

const TOPIC: Topic = Topic::RequiresVerification;
/// For this long, publishing the same content again does not start the same build again.
const A_BUILD_TAKES: Duration = Duration::from_secs(3600);

/// Whether a provider's build has been asked to verify a content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Build {
    Triggered { at: Time },
    TriggerFailed,
    NotTriggered,
    NoWebhook,
}

pub fn build_for(
    db: &mut Db,
    pair: &Integration,
    content: Content,
    provider_version: &str,
) -> Result<Build> {
    let asked = db.deliveries_to_verifier(content.id, provider_version)?;
    let latest = asked.iter().unique_by(|delivery| delivery.webhook_id);
    if let Some(delivery) = latest.into_iter().find(|delivery| !has_failed(delivery)) {
        return Ok(Build::Triggered { at: delivery.created_at });
    }
    if !asked.is_empty() {
        return Ok(Build::TriggerFailed);
    }
    let is_heard = Listeners::of_pair(db, pair)?.want(TOPIC);
    Ok(if is_heard { Build::NotTriggered } else { Build::NoWebhook })
}

fn has_failed(delivery: &Delivery) -> bool {
    matches!(delivery.progress.state, DeliveryState::Retrying | DeliveryState::Failed)
}

/// Asks for the verifications that a contract lacks, except those that are under way.
pub(super) fn trigger_new(
    db: &mut Db,
    listeners: &Listeners,
    pair: &Integration,
    contract: &Publication,
) -> Result<()> {
    let since = before(db.now, A_BUILD_TAKES);
    for provider in standing::with_reasons(db, pair.provider_id)? {
        if is_verified(db, contract, &provider)? {
            continue;
        }
        let mut asked = db.deliveries_to_verifier(contract.content.id, &provider.version.number)?;
        asked.retain(|it| {
            it.topic == TOPIC && it.created_at > since && it.progress.state != DeliveryState::Failed
        });
        let cause = cause(db, pair, contract, &provider)?;
        for webhook in listeners.of(TOPIC) {
            if asked.iter().all(|delivery| delivery.webhook_id != webhook.id) {
                deliveries::queue(db, webhook, TOPIC, &cause)?;
            }
        }
    }
    Ok(())
}

fn is_verified(db: &mut Db, contract: &Publication, provider: &Standing) -> Result<bool> {
    let results = db.results_of_pairs(&[(contract.content.id, provider.version.id)])?;
    let latest = results.iter().max_by_key(|result| result.id);
    Ok(latest.is_some_and(|result| matches!(result.outcome, Outcome::Passed | Outcome::Failed)))
}

fn cause(db: &mut Db, pair: &Integration, contract: &Publication, by: &Standing) -> Result<Cause> {
    let mut parameters = Parameters::of_contract(db, pair, contract)?;
    parameters.add_verifier(db, by)?;
    Ok(Cause { verifier: Some(by.version.number.clone()), ..parameters.cause_in(contract) })
}

/// One verification that is missing.
pub struct Gap {
    pair: Integration,
    contract: Publication,
    provider: Standing,
}

/// Among the contracts of the consumer versions that are followed.
pub fn find(db: &mut Db, query: &OutstandingQuery) -> Result<Vec<Gap>> {
    for (field, name) in [("consumer", &query.consumer), ("provider", &query.provider)] {
        name.as_ref().map(|name| applications::named_in(db, field, name)).transpose()?;
    }
    let is = |wanted: &Option<String>, name: &str| wanted.as_ref().is_none_or(|it| it == name);
    let mut pairs = db.integrations()?;
    pairs.retain(|pair| is(&query.consumer, &pair.consumer) && is(&query.provider, &pair.provider));
    let mut gaps = Vec::new();
    for (consumer, pairs) in &pairs.into_iter().chunk_by(|pair| pair.consumer_id) {
        let versions = followed::current(db, consumer)?;
        let newest_first =
            db.publications_of(&versions)?.into_iter().sorted_by_key(|it| -it.version_id);
        let contracts = newest_first.unique_by(|contract| contract.content.id).collect_vec();
        for pair in pairs {
            let own = contracts.iter().filter(|it| it.content.integration_id == pair.id);
            for (contract, provider) in
                own.cartesian_product(standing::with_reasons(db, pair.provider_id)?)
            {
                if !is_verified(db, contract, &provider)? {
                    gaps.push(Gap { pair: pair.clone(), contract: contract.clone(), provider });
                }
            }
        }
    }
    Ok(gaps)
}

pub fn list(db: &mut Db, query: &OutstandingQuery) -> Result<Vec<Outstanding>> {
    find(db, query)?.into_iter().map(|gap| gap.summary(db)).collect()
}

impl Gap {
    /// Asks for it again, whatever has been asked before.
    pub fn trigger(self, db: &mut Db) -> Result<Outstanding> {
        let cause = cause(db, &self.pair, &self.contract, &self.provider)?;
        Listeners::of_pair(db, &self.pair)?.tell(db, TOPIC, &Cause { is_manual: true, ..cause })?;
        self.summary(db)
    }

    fn summary(self, db: &mut Db) -> Result<Outstanding> {
        let Self { pair, contract, provider } = self;
        let build = match build_for(db, &pair, contract.content, &provider.version.number)? {
            Build::Triggered { .. } => BuildState::Triggered,
            Build::TriggerFailed => BuildState::TriggerFailed,
            Build::NotTriggered => BuildState::NotTriggered,
            Build::NoWebhook => BuildState::NoWebhook,
        };
        Ok(Outstanding {
            consumer: pair.consumer,
            consumer_version: contract.version,
            kind: contract.content.kind,
            digest: contract.content.digest,
            provider: pair.provider,
            provider_version: provider.version.number,
            reasons: provider.reasons,
            build,
        })
    }
}

//! Trying a webhook out, with the newest contract that it would hear of.

use contract_model::{ContractKind, api::deliveries::Topic};
use contract_store::{Among, Db, Integration, Publication, Window, deliveries::WebhookSettings};
use uuid::Uuid;

use super::{
    Draft, listeners,
    parameters::{Parameters, paths},
    render::Order,
};
use crate::{
    app::{deliveries::safety::Safeguards, standing},
    error::Result,
};

pub fn of_saved(db: &mut Db, uuid: &str) -> Result<Order> {
    let settings = super::find(db, uuid)?.settings;
    order(db, settings)
}

pub fn of_draft(db: &mut Db, safeguards: &Safeguards, draft: Draft) -> Result<Order> {
    let settings = super::check(db, safeguards, draft)?;
    order(db, settings)
}

fn order(db: &mut Db, settings: WebhookSettings) -> Result<Order> {
    let mut parameters = Parameters::default();
    match newest_contract(db, &settings)? {
        Some((pair, contract)) => {
            parameters = Parameters::of_contract(db, &pair, &contract)?;
            if let Some(result) = db.results_of(contract.content.id, Window::first(1))?.pop() {
                parameters.add_result(db, (&pair, &contract), &result)?;
            }
            if settings.wants(Topic::RequiresVerification)
                && let Some(provider) = standing::with_reasons(db, pair.provider_id)?.first()
            {
                parameters.add_verifier(db, provider)?;
            }
        }
        None => {
            parameters.set("consumerName", settings.consumer.as_deref().unwrap_or("consumer"));
            parameters.set("providerName", settings.provider.as_deref().unwrap_or("provider"));
            parameters.set("consumerVersionNumber", "1");
        }
    }
    let [name, number] =
        ["consumerName", "consumerVersionNumber"].map(|it| parameters.get(it).to_owned());
    if settings.wants(Topic::VerdictChanged) {
        let page = paths().explanation(&name, &number, settings.environment.as_deref());
        parameters.set("explanationUrl", page.href);
        parameters.set("applicationName", name);
        parameters.set("applicationVersionNumber", number);
        parameters.set("verdict", "unknown");
    }
    parameters.set("eventName", "test");
    Order::gather(db, Uuid::new_v4().to_string(), settings, parameters)
}

fn newest_contract(
    db: &mut Db,
    settings: &WebhookSettings,
) -> Result<Option<(Integration, Publication)>> {
    let mut found = Vec::new();
    for pair in db.integrations()? {
        if listeners::admits_pair(db, settings, &pair)? {
            for kind in ContractKind::ALL {
                let newest = db.publications(pair.id, kind, Among::All, Window::first(1))?.pop();
                found.extend(newest.map(|contract| (pair.clone(), contract)));
            }
        }
    }
    Ok(found.into_iter().max_by_key(|(_, contract)| contract.created_at))
}

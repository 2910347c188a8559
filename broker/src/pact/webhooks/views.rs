use contract_model::api::deliveries::{DeliveryState, DeliverySummary};
use contract_store::{Integration, Time, deliveries::Webhook};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    app::deliveries::{call::Attempt, webhooks},
    http::{Context, Link, Links},
    pact::views::pacts,
};

fn description(Webhook { settings, .. }: &Webhook) -> String {
    settings.description.clone().unwrap_or_else(|| webhooks::shown(settings).title())
}

pub fn webhook(links: &Links, webhook: &Webhook) -> Value {
    let (settings, own) = (&webhook.settings, links.webhook(&webhook.uuid));
    let mut view = json!({
        "uuid": webhook.uuid,
        "description": description(webhook),
        "enabled": settings.enabled,
        "request": webhooks::shown(settings),
        "events": settings.topics.split(' ').map(|name| json!({"name": name})).collect_vec(),
        "createdAt": webhook.created_at,
        "updatedAt": webhook.updated_at,
        "_links": {
            "self": own.clone().titled(description(webhook)),
            "pb:execute": own.then("/execute"),
            "pb:webhooks": links.webhooks(),
        },
    });
    for (role, name, label) in [
        ("consumer", &settings.consumer, &settings.consumer_label),
        ("provider", &settings.provider, &settings.provider_label),
    ] {
        if let Some(name) = name {
            view[role] = json!({"name": name});
            view["_links"][format!("pb:{role}")] = json!(links.application(name).named(name));
        }
        if let Some(label) = label {
            let bearers = links.root().with("/pacticipants/label/", label);
            view[role] = json!({"label": label});
            view["_links"][format!("pb:{role}s")] = json!(bearers.named(label));
        }
    }
    if let (Some(consumer), Some(provider)) = (&settings.consumer, &settings.provider) {
        view["_links"]["pb:pact-webhooks"] = json!(links.webhooks_of_pair(consumer, provider));
    }
    for (key, value) in
        [("environment", &settings.environment), ("signingSecret", &settings.signing_secret)]
    {
        if value.is_some() {
            view[key] = json!(value);
        }
    }
    view
}

pub fn list(links: &Links, here: Link, all: &[Webhook]) -> Value {
    let each = all.iter().map(|webhook| {
        let title = webhooks::shown(&webhook.settings).title();
        links.webhook(&webhook.uuid).named(description(webhook)).titled(title)
    });
    json!({"_links": {"self": here, "pb:create": here, "pb:webhooks": each.collect_vec()}})
}

pub fn attempt(here: Link, attempt: &Attempt) -> Value {
    let mut view = json!({"success": attempt.is_success(), "logs": attempt.to_string(), "_links": {"try-again": here}});
    if let Some(request) = &attempt.request {
        view["request"] = json!(request);
    }
    match &attempt.response {
        Ok(response) => view["response"] = json!(response),
        Err(cause) => view["error"] = json!({"message": cause}),
    }
    view
}

pub fn triggered(cx: &Context, all: &[DeliverySummary]) -> Value {
    let most_attempts = cx.shared().jobs.courier.retries.0.len() + 1;
    let each = all.iter().map(|delivery| {
        let log = cx.links.delivery_log(&delivery.uuid).named(&delivery.target);
        let left = most_attempts.saturating_sub(delivery.attempts as usize);
        json!({
            "name": delivery.target,
            "status": match delivery.state {
                DeliveryState::Queued => "not_run",
                DeliveryState::Retrying => "retrying",
                DeliveryState::Delivered => "success",
                DeliveryState::Failed => "failure",
            },
            "attemptsMade": delivery.attempts,
            "attemptsRemaining": delivery.next_attempt_at.map_or(0, |_| left),
            "triggerType": if delivery.is_manual { "user" } else { "resource_creation" },
            "eventName": delivery.event,
            "triggeredAt": Time::from(delivery.created_at),
            "_links": {
                "pb:logs": log,
                "logs": log,
                "pb:webhook": cx.links.webhook(&delivery.webhook).named(&delivery.target),
            },
        })
    });
    json!({"_embedded": {"triggeredWebhooks": each.collect_vec()}, "_links": {"self": cx.here()}})
}

pub fn status(
    cx: &Context,
    pair: &Integration,
    version: Option<&str>,
    all: &[DeliverySummary],
) -> Value {
    use DeliveryState::*;
    let (links, mut view) = (&cx.links, triggered(cx, all));
    let count = |state| all.iter().filter(|delivery| delivery.state == state).count();
    let failing = all.iter().filter(|delivery| matches!(delivery.state, Retrying | Failed));
    view["summary"] = json!({
        "successful": count(Delivered),
        "failed": count(Failed),
        "retrying": count(Retrying),
        "notRun": count(Queued),
    });
    view["_links"] = json!({
        "self": cx.here(),
        "pb:error-logs": failing.map(|it| links.delivery_log(&it.uuid).named(&it.target)).collect_vec(),
        "pb:pact-webhooks": links.contracts(pair).then("/webhooks"),
        "pb:consumer": links.application(&pair.consumer).named(&pair.consumer),
        "pb:provider": links.application(&pair.provider).named(&pair.provider),
    });
    if let Some(version) = version {
        view["_links"]["pb:pact-version"] = json!(pacts::link(links, pair, version));
    }
    view
}

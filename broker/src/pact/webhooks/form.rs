//! Reads a webhook from a request's body.

use std::collections::BTreeMap;

use contract_model::{api::deliveries::Topic, name};
use contract_store::deliveries::WebhookSettings;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{
    app::deliveries::webhooks::{Draft, Template},
    error::Result,
    http::{Body, Context, Fields},
};

#[derive(Default, Deserialize)]
struct Party {
    name: Option<String>,
    label: Option<String>,
}

pub fn read(cx: &Context, body: &Body) -> Result<Draft> {
    let mut fields = body.fields()?;
    let keeps_signing = !fields.has("signingSecret");
    let (consumer, provider) = (party(&mut fields, "consumer"), party(&mut fields, "provider"));
    let settings = WebhookSettings {
        description: fields.text("description"),
        enabled: fields.flag("enabled").unwrap_or(true),
        topics: topics(&mut fields).into_iter().unique().map(Topic::word).join(" "),
        consumer: consumer.name,
        consumer_label: consumer.label,
        provider: provider.name,
        provider_label: provider.label,
        environment: fields.name("environment"),
        signing_secret: fields.name("signingSecret"),
        base_url: cx.links.root().href,
        ..WebhookSettings::default()
    };
    let template = fields.required("request", template);
    fields.finish(Draft { settings, template, keeps_signing })
}

fn topics(fields: &mut Fields) -> Vec<Topic> {
    let Some(events) = fields.optional::<Vec<Value>>("events") else {
        return vec![Topic::ContentChanged];
    };
    if events.is_empty() {
        fields.fault("events", "must name at least one event");
    }
    let names = events.iter().map(|event| event.get("name").unwrap_or(event).as_str());
    let topics = names.map(|name| name.unwrap_or_default().parse::<Topic>());
    topics.filter_map(|topic| topic.map_err(|fault| fields.fault("events", fault)).ok()).collect()
}

fn party(fields: &mut Fields, key: &str) -> Party {
    let Some(Party { name, label }) = fields.optional(key) else { return Party::default() };
    let [name, label] = [name, label].map(|text| text.filter(|text| !text.is_empty()));
    match (&name, &label) {
        (Some(text), None) | (None, Some(text)) => {
            name::check(text).unwrap_or_else(|cause| fields.fault(key, cause));
        }
        _ => fields.fault(key, "must have either a name or a label"),
    }
    Party { name, label }
}

fn template(fields: &mut Fields, key: &str) -> Option<Template> {
    let mut request: Map<String, Value> = fields.optional(key)?;
    let headers = headers(request.remove("headers").unwrap_or_default());
    let headers = headers.map_err(|cause| fields.fault("request.headers", cause)).ok()?;
    request.retain(|_, value| !value.is_null());
    let read = serde_json::from_value::<Template>(request.into());
    let template = read.map_err(|error| fields.fault(key, error)).ok()?;
    // One official client sends no method unless it is given one.
    let method = if template.method.is_empty() { "POST" } else { &template.method };
    Some(Template { method: method.to_ascii_uppercase(), headers, ..template })
}

/// An object, or the list of `Name: value` lines that one official client sends.
fn headers(given: Value) -> Result<BTreeMap<String, String>, &'static str> {
    let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let lines = match given {
        Value::Null => Vec::new(),
        Value::Array(lines) => lines.into_iter().map(text).collect(),
        Value::Object(members) => {
            members.into_iter().map(|(name, value)| format!("{name}:{}", text(value))).collect()
        }
        _ => return Err("must be an object"),
    };
    let pairs = lines.iter().map(|line| {
        let (name, value) = line.split_once(':').ok_or("must each be `Name: value`")?;
        Ok((name.trim().to_ascii_lowercase(), value.trim().to_owned()))
    });
    pairs.collect()
}

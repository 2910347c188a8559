use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Catalog, Event, Validate};
use crate::{
    registry::{Reason, Resolution, Schema},
    schema::SchemaName,
};

const UNSUPPORTED_MESSAGE: &str = "This conversation has content that this version of the app cannot show. Update the app to continue.";

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FilteredHistory {
    pub profile: String,
    pub reason: Reason,
    pub events: Vec<Event>,
    pub changes: Vec<HistoryChange>,
    /// An essential event could not be shown.
    pub conversation_unsupported: bool,
    /// What to tell the user, if so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HistoryChange {
    /// The event's position in the stored history, from 0.
    pub index: usize,
    pub contract: String,
    #[serde(flatten)]
    pub action: Action,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    Downgraded { to: SchemaName },
    ReplacedByText,
    Dropped,
}

impl<V: Validate> Catalog<V> {
    /// Makes a stored conversation safe for the client that asks for it.
    pub fn filter_history(&self, client: &Resolution, events: Vec<Event>) -> FilteredHistory {
        let Resolution { profile, capabilities, reason, .. } = *client;
        let (mut kept, mut changes, mut message) = (Vec::new(), Vec::new(), None);
        for (index, event) in events.into_iter().enumerate() {
            let is_lacking = |contract: &String| {
                !contract.parse().is_ok_and(|name| capabilities.contains(&name))
            };
            let Some(contract) = event.contract().filter(is_lacking) else {
                kept.push(event);
                continue;
            };
            let data = event.data().unwrap_or_default();
            let (name, schema) = self.find(&contract).unzip();
            let name = name.ok_or_else(|| "the registry has no such schema".to_owned());
            let mut reason = format!("`{profile}` lacks `{contract}`");
            let action = match name.and_then(|name| self.downgrade(name, &data, capabilities)) {
                Ok((to, data)) => {
                    kept.push(event.with("contract", &to).with("data", &data));
                    Action::Downgraded { to: to.clone() }
                }
                Err(cause) => {
                    reason = format!("{reason}, and {cause}");
                    message = message.or_else(|| unsupported_message(&event, schema));
                    let text = text_for(&event, &data, schema);
                    kept.extend(text.as_ref().map(|text| event.into_text(text)));
                    if text.is_some() { Action::ReplacedByText } else { Action::Dropped }
                }
            };
            changes.push(HistoryChange { index, contract, action, reason });
        }
        FilteredHistory {
            profile: profile.to_owned(),
            reason,
            events: kept,
            changes,
            conversation_unsupported: message.is_some(),
            message,
        }
    }

    /// The data in the newest version that the client has and that downgrades lead to.
    fn downgrade<'a>(
        &'a self,
        from: &'a SchemaName,
        data: &Value,
        capabilities: &BTreeSet<SchemaName>,
    ) -> Result<(&'a SchemaName, Value), String> {
        let older = capabilities.range(..from).next_back();
        if older.is_none_or(|name| name.family() != from.family()) {
            return Err("has no older version of it".into());
        }
        let (mut reached, mut failure) = (BTreeMap::from([(from, data.clone())]), None);
        while let Some((name, data)) = reached.pop_last() {
            if capabilities.contains(name) {
                return Ok((name, data));
            }
            for downgrade in self.downgrades(name) {
                match self.apply(downgrade, &data) {
                    Ok(result) => drop(reached.entry(&downgrade.to).or_insert(result)),
                    Err(cause) => failure = Some(cause),
                }
            }
        }
        Err(failure.unwrap_or_else(|| "no downgrade leads to a version that it has".into()))
    }
}

/// The event's own words, then those that its schema gives for it.
fn text_for(event: &Event, data: &Value, schema: Option<&Schema>) -> Option<String> {
    let own = [event.get("text"), data["text"].as_str().map(str::to_owned)];
    let fallback = schema.and_then(|schema| schema.fallback_text.as_ref()?.render(data));
    let texts = own.into_iter().chain([fallback]).flatten().filter(|text| !text.trim().is_empty());
    Some(texts.dedup().join("\n\n")).filter(|text| !text.is_empty())
}

fn unsupported_message(event: &Event, schema: Option<&Schema>) -> Option<String> {
    let is_essential =
        event.get("essential") == Some(true) || schema.is_some_and(|schema| schema.essential);
    let message = schema.and_then(|schema| schema.unsupported_message.as_deref());
    is_essential.then(|| message.unwrap_or(UNSUPPORTED_MESSAGE).to_owned())
}

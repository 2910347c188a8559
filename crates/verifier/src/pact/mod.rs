//! Pacts, read by pact_models and matched by pact_matching.

mod http;
pub mod matching;
mod message;
mod rules;

use std::{collections::hash_map::Entry, sync::Arc};

use contract_model::{ContractKind, fixture::State};
use pact_models::{
    PactSpecification,
    interaction::Interaction,
    message::Message,
    pact::{determine_spec_version, parse_meta_data},
    provider_states::ProviderState,
    sync_interaction::RequestResponseInteraction,
    v4::interaction::{V4Interaction, interaction_from_json},
};
use serde_json::Value;

use self::{http::HttpCheck, matching::without_panic, message::MessageCheck};
use crate::contract::{Contract, Item, Loader, Work};

impl Loader {
    /// Takes a document that `Pact::parse` accepts. An interaction that cannot be run stays in the
    /// contract, to be reported as not verified.
    pub fn pact(&mut self, mut document: Value, source: String) -> Contract {
        let specification = determine_spec_version(&source, &parse_meta_data(&document));
        let mut items = Vec::new();
        for list in ["interactions", "messages"] {
            let interactions = document.get_mut(list).and_then(Value::as_array_mut);
            for mut json in interactions.map(std::mem::take).unwrap_or_default() {
                let id = json.as_object_mut().and_then(|members| members.remove("_id"));
                let item = match self.interactions.entry((specification as u8, json)) {
                    Entry::Occupied(known) => known.get().clone(),
                    Entry::Vacant(new) => {
                        let item = item(&new.key().1, specification, list == "messages");
                        new.insert(item).clone()
                    }
                };
                items.push(Item { id: id.and_then(|id| Some(id.as_str()?.to_owned())), ..item });
            }
        }
        let consumer = document["consumer"]["name"].as_str().unwrap_or_default().to_owned();
        Contract { consumer, kind: ContractKind::Pact, source, is_pending: false, items }
    }
}

fn item(json: &Value, specification: PactSpecification, is_message: bool) -> Item {
    let states = ProviderState::from_json(json)
        .into_iter()
        .map(|ProviderState { name, params }| State { name, params: params.into_iter().collect() });
    let work = without_panic(|| work(json, specification, is_message)).and_then(|work| work);
    let work = work.unwrap_or_else(|cause| Work::Impossible(format!("it cannot be read: {cause}")));
    let description = json["description"].as_str().unwrap_or("(no description)");
    Item { is_pending: json["pending"] == true, ..Item::new(description, states.collect(), work) }
}

fn work(json: &Value, specification: PactSpecification, is_message: bool) -> Result<Work, String> {
    if let Some(need) = plugin_need(json) {
        return Ok(Work::Impossible(format!("it needs {need}; use a verifier with Pact plugins")));
    }
    let interaction = if json.get("type").is_some() && specification == PactSpecification::V4 {
        interaction_from_json("", 0, json).map(Some)
    } else if specification == PactSpecification::V4 && !is_message {
        return Err("a v4 interaction needs a `type`".to_owned());
    } else if is_message || json.get("contents").is_some() {
        Message::from_json(0, json, &PactSpecification::V3).map(|message| message.as_v4())
    } else {
        RequestResponseInteraction::from_json(0, json, &specification).map(|http| http.as_v4())
    };
    let interaction = interaction.map_err(|error| error.to_string())?;
    interaction.as_deref().and_then(check).ok_or_else(|| "its type is unknown".to_owned())
}

fn check(
    interaction: &(dyn V4Interaction + Send + Sync + std::panic::RefUnwindSafe),
) -> Option<Work> {
    if let Some(http) = interaction.as_v4_http() {
        return Some(Work::Check(Arc::new(HttpCheck::new(http))));
    }
    let (request, expected) = match interaction.as_v4_sync_message() {
        Some(message) if message.response.len() > 1 => {
            let cause = "it expects several responses, and a message endpoint gives one";
            return Some(Work::Impossible(cause.to_owned()));
        }
        Some(mut message) => (Some(message.request), message.response.pop()),
        None => (None, Some(interaction.as_v4_async_message()?.contents)),
    };
    let (description, states) = (interaction.description(), interaction.provider_states());
    Some(Work::Check(Arc::new(MessageCheck::new(&description, &states, request, expected))))
}

fn plugin_need(json: &Value) -> Option<String> {
    let plugin = json["pluginConfiguration"].as_object().and_then(|plugins| plugins.keys().next());
    let transport = (json["transport"].as_str())
        .filter(|it| !["http", "https", "message", "async-message", "sync-message"].contains(it));
    (plugin.map(|name| format!("the plugin `{name}`")))
        .or_else(|| transport.map(|name| format!("the transport `{name}`")))
}

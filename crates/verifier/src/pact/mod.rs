//! Pacts, read by pact_models and matched by pact_matching.

mod http;
pub mod matching;
mod message;
mod rules;
pub mod written;

use std::sync::Arc;

use contract_model::{ContractKind, Fault, fixture::State};
use pact_models::provider_states::ProviderState;
use serde_json::Value;

use self::{
    http::HttpCheck,
    message::MessageCheck,
    written::{Read, Written},
};
use crate::contract::{Contract, Item, Loader, Work};

impl Loader {
    /// An interaction that cannot be run stays in the contract, to be reported as not verified.
    pub(crate) fn pact(&mut self, text: &str, source: String) -> Result<Contract, Fault> {
        let (consumer, interactions) = written::parse(text)?;
        let items = interactions.into_iter().map(|mut written| {
            let id = written.json.as_object_mut().and_then(|members| members.remove("_id"));
            let item = self.interactions.entry(written).or_insert_with_key(item).clone();
            Item { id: id.and_then(|id| Some(id.as_str()?.to_owned())), ..item }
        });
        let items = items.collect();
        Ok(Contract { consumer, kind: ContractKind::Pact, source, is_pending: false, items })
    }
}

fn item(written: &Written) -> Item {
    let json = &written.json;
    let states = ProviderState::from_json(json)
        .into_iter()
        .map(|ProviderState { name, params }| State { name, params: params.into_iter().collect() });
    let work = match plugin_need(json) {
        Some(need) => Err(format!("it needs {need}; use a verifier with Pact plugins")),
        None => {
            written.read().map_err(|cause| format!("it cannot be read: {cause}")).and_then(check)
        }
    };
    let description = json["description"].as_str().unwrap_or("(no description)");
    let item = Item::new(description, states.collect(), work.unwrap_or_else(Work::impossible));
    Item { is_pending: json["pending"] == true, ..item }
}

fn check(interaction: Read) -> Result<Work, String> {
    if let Some(http) = interaction.as_v4_http() {
        return Ok(Work::Check(Arc::new(HttpCheck::new(http))));
    }
    let (request, expected) = match interaction.as_v4_sync_message() {
        Some(message) if message.response.len() > 1 => {
            return Err("it expects several responses, and a message endpoint gives one".to_owned());
        }
        Some(mut message) => (Some(message.request), message.response.pop()),
        None => {
            (None, Some(interaction.as_v4_async_message().ok_or("its type is unknown")?.contents))
        }
    };
    let (description, states) = (interaction.description(), interaction.provider_states());
    Ok(Work::Check(Arc::new(MessageCheck::new(&description, &states, request, expected))))
}

fn plugin_need(json: &Value) -> Option<String> {
    let plugin = json["pluginConfiguration"].as_object().and_then(|plugins| plugins.keys().next());
    let transport = (json["transport"].as_str())
        .filter(|it| !["http", "https", "message", "async-message", "sync-message"].contains(it));
    (plugin.map(|name| format!("the plugin `{name}`")))
        .or_else(|| transport.map(|name| format!("the transport `{name}`")))
}

//! Which live consumer versions use which of a provider's operations and fields.

use std::collections::HashMap;

use contract_compat::{openapi::Document, usage::usage};
use contract_model::api::openapi::{ProviderUsage, UsageQuery};
use contract_store::{
    Db, Id, Integration, Publication, RefKind, Version, openapi::ProviderContract,
};
use itertools::Itertools;

use super::stored::Parsed;
use crate::{
    app::{Level, Notice, applications, pick::Pick, registry},
    error::Result,
};

pub fn of(db: &mut Db, provider: &str, query: UsageQuery) -> Result<ProviderUsage> {
    let provider = applications::named_in(db, "provider", provider)?.id;
    let live = Pick::Live { environment: query.environment, kind: None };
    let pairs = db.integrations_of_provider(provider)?;
    let versions = live.versions(db, &pairs.iter().map(|pair| pair.consumer_id).collect_vec())?;
    let mut contracts = db.publications_for(provider, &ids(&versions))?;
    // Clients that cannot be redeployed are live for as long as their profile is.
    contracts.append(&mut registry::required_of(db, provider)?);

    let mut texts = Vec::new();
    for content in contracts.iter().map(|it| it.content).unique_by(|it| it.id) {
        texts.push((content, db.document(content.id)?));
    }
    let parse = texts.iter().map(|(it, text)| Ok((it.id, Parsed::new(it.kind, text)?)));
    let parsed = parse.collect::<Result<HashMap<_, _>>>()?;
    let consumers: HashMap<_, _> = pairs.iter().map(|it| (it.id, it.consumer.as_str())).collect();
    let users = contracts.iter().map(|Publication { version, content, .. }| {
        (consumers[&content.integration_id], version.as_str(), parsed[&content.id].contract())
    });

    let (mut document, mut document_version) = (None, None);
    if let Some(contract) = current_document(db, provider, &live)? {
        let text = db.openapi_document(contract.document_id)?;
        document = Some(Document::parse(&text).map_err(|fault| vec![fault])?);
        document_version = db.versions_by_id(&[contract.version_id])?.pop().map(|it| it.number);
    }
    Ok(ProviderUsage {
        document_version,
        usage: usage(users, document.as_ref()),
        notices: pairs.iter().flat_map(|it| uncounted(it, &versions, &contracts, &live)).collect(),
    })
}

/// That of the newest live version that has one, or else of the main branch, or else the newest.
fn current_document(db: &mut Db, provider: Id, live: &Pick) -> Result<Option<ProviderContract>> {
    for pick in [live, &Pick::MainHead(RefKind::Branch)] {
        let versions = ids(&pick.versions(db, &[provider])?);
        let newest = db.provider_contracts(&versions)?.into_iter().max_by_key(|it| it.version_id);
        if newest.is_some() {
            return Ok(newest);
        }
    }
    Ok(db.newest_provider_contracts(provider, 1)?.pop())
}

/// A field that looks unused may be read by a consumer that has left no trace here.
fn uncounted(pair: &Integration, live: &[Version], all: &[Publication], at: &Pick) -> Vec<Notice> {
    let Integration { consumer, provider, .. } = pair;
    let live = live.iter().filter(|it| it.application_id == pair.consumer_id).collect_vec();
    let own = all.iter().filter(|it| it.content.integration_id == pair.id).collect_vec();
    if live.is_empty() && own.is_empty() {
        return vec![
            Level::Warning.says(format!("{consumer} is not counted: no version of it is {at}.")),
        ];
    }
    let silent =
        live.into_iter().filter(|version| own.iter().all(|it| it.version_id != version.id));
    let notice = |Version { number, .. }: &Version| {
        Level::Warning
            .says(format!("{consumer} {number} is {at}, but has no contract with {provider}."))
    };
    silent.map(notice).collect()
}

fn ids(versions: &[Version]) -> Vec<Id> {
    versions.iter().map(|version| version.id).collect()
}

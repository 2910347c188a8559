//! The stored documents that spell an application's name.

use contract_model::{ContractKind, json::Json};
use contract_store::{Application, Content, Db};
use itertools::Itertools;

use crate::{
    app::{
        publishing::{Contract, fixtures},
        registry::snapshot,
    },
    error::Result,
};

pub fn in_contracts(db: &mut Db, old: &Application, new: &str) -> Result<()> {
    for pair in db.integrations_of(old.id)? {
        let [consumer, provider] =
            [&pair.consumer, &pair.provider].map(|name| if *name == old.name { new } else { name });
        for content in db.contents_of(pair.id)? {
            match content.kind {
                ContractKind::Pact => in_pact(db, content, consumer, provider)?,
                ContractKind::Fixtures => in_fixtures(db, content, consumer, provider)?,
            }
        }
    }
    Ok(())
}

fn in_pact(db: &mut Db, content: Content, consumer: &str, provider: &str) -> Result<()> {
    let text = db.document(content.id)?;
    let mut pact = Json::parse(&text).map_err(|fault| vec![fault])?;
    for (role, name) in [("consumer", consumer), ("provider", provider)] {
        for value in members(&mut pact, role).flat_map(|party| members(party, "name")) {
            *value = Json::String(name.into());
        }
    }
    Ok(db.rewrite_content(content.id, content.digest, &pact.compact())?)
}

fn members<'j, 'a>(json: &'j mut Json<'a>, key: &str) -> impl Iterator<Item = &'j mut Json<'a>> {
    let all = if let Json::Object(members) = json { members.as_mut_slice() } else { &mut [] };
    all.iter_mut().filter(move |(name, _)| name == key).map(|(_, value)| value)
}

fn in_fixtures(db: &mut Db, content: Content, consumer: &str, provider: &str) -> Result<()> {
    let mut pinned = fixtures(&db.document(content.id)?)?;
    (pinned.set.consumer, pinned.set.provider) = (consumer.to_owned(), provider.to_owned());
    pinned.profiles.values_mut().for_each(|profile| profile.provider = provider.to_owned());
    let (pins, Contract { digest, document, .. }) = (pinned.pins(), pinned.into());
    db.rewrite_content(content.id, digest, &document)?;
    Ok(pins.iter().try_for_each(|pin| db.add_pin(content, pin))?)
}

/// Gives the names of those that changed.
pub fn in_profiles(db: &mut Db, old: &str, new: &str) -> Result<Vec<String>> {
    let Some(head) = db.registry_head()? else { return Ok(Vec::new()) };
    let (mut registry, mut changed) = (snapshot::current(db)?.registry.clone(), Vec::new());
    for profile in registry.profiles.values_mut().filter(|profile| profile.provider == old) {
        profile.provider = new.to_owned();
        changed.push(profile.name.clone());
    }
    db.save_registry(&registry, &head.secret)?;
    Ok(changed)
}

/// Gives the names of those that changed.
pub fn in_tokens(db: &mut Db, old: &str, new: &str) -> Result<Vec<String>> {
    let mut changed = Vec::new();
    for mut token in db.tokens()? {
        let limits = &mut token.caller.applications;
        if limits.iter().any(|name| name == old) {
            let names = limits.iter().map(|name| if name == old { new } else { name });
            *limits = names.unique().map(str::to_owned).collect();
            db.set_token_caller(token.id, &token.caller)?;
            changed.push(token.caller.name);
        }
    }
    Ok(changed)
}

//! Comparing a schema with what it was.

use contract_compat::{Diff, DiffOptions, Verdict, diff_across};
use contract_model::{
    Digest,
    registry::{Compatibility, Dependant, Registry},
    schema::{SchemaName, Schemas, referenced_schemas},
};
use contract_store::{Db, Time};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{snapshot, usage::live_consumers};
use crate::{
    app::publishing::fixtures,
    error::{Error, Result},
};

const USERS_SHOWN: usize = 20;
const FINDINGS_SHOWN: usize = 3;
const LONGEST_WITNESS: usize = 2_000;

/// A schema and all that it refers to. What is missing is left for the registry's checks to report.
pub(super) fn with_references(name: &SchemaName, all: &Schemas) -> Schemas {
    let mut schemas = referenced_schemas([&all[name]], all).unwrap_or_default();
    schemas.insert(name.clone(), all[name].clone());
    schemas
}

/// Whether the users of each revision that is in use accept all that the new one allows. Both
/// events and fixtures' schemas describe responses, so that is the direction.
pub(super) fn compatibility(
    db: &mut Db,
    stored: &Registry,
    name: &SchemaName,
    new: &Schemas,
) -> Result<Compatibility> {
    let mut breaks = Vec::new();
    for (old, users) in in_use(db, stored, name)? {
        let revision = Digest::of_json(&old[name]);
        let why = match diff_across((&old[name], &old), (&new[name], new), DiffOptions::default()) {
            Ok(diff) if diff.verdict == Verdict::Compatible => continue,
            Ok(diff) => explain(&diff),
            Err(fault) => format!("it cannot be compared: {fault}"),
        };
        let mut whom = users.iter().take(USERS_SHOWN).join(", ");
        match users.len() {
            0 => whom.push_str("whoever reads it today"),
            1..=USERS_SHOWN => {}
            all => whom.push_str(&format!(" and {} more", all - USERS_SHOWN)),
        }
        breaks.push(format!("against revision {revision:.12}, {why}, which would break {whom}"));
    }
    Ok(match breaks.is_empty() {
        true => Compatibility::Compatible,
        false => Compatibility::Incompatible(breaks.join("; ")),
    })
}

fn explain(diff: &Diff) -> String {
    let findings = diff.findings.iter().take(FINDINGS_SHOWN);
    let findings = findings.map(|it| format!("{}: {}", it.path, it.message)).join(", ");
    match diff.witness.as_ref().map(Value::to_string) {
        None => format!("it is undecided ({findings})"),
        Some(witness) if witness.len() > LONGEST_WITNESS => format!("{findings} (see schema diff)"),
        Some(witness) => format!("{findings} (witness: {witness})"),
    }
}

/// The current revision, each that a live profile has had, and each that a live consumer pinned,
/// with its users. An app of a profile may have been built at any time in the profile's life.
fn in_use(
    db: &mut Db,
    stored: &Registry,
    name: &SchemaName,
) -> Result<Vec<(Schemas, Vec<String>)>> {
    let mut profiles = Vec::new();
    for profile in stored.live_profiles().filter(|it| it.declared_capabilities().contains(name)) {
        let since = db.registry_changes(&profile.name)?.first().map_or(Time::BEGINNING, |it| it.at);
        profiles.push((since, format!("the profile `{}`", profile.name)));
    }
    let mut all: Vec<(Schemas, Vec<String>)> = Vec::new();
    let mut add = |schemas: Schemas, users: Vec<String>| {
        match all.iter_mut().find(|(known, _)| *known == schemas) {
            Some((_, known)) => *known = known.drain(..).chain(users).unique().collect(),
            None => all.push((schemas, users)),
        };
    };
    let mut until = Time::END;
    for revision in db.revisions(name)?.into_iter().rev() {
        let users = profiles.iter().filter(|(since, _)| *since < until);
        let users = users.map(|(_, user)| user.clone()).collect_vec();
        if until == Time::END || !users.is_empty() {
            add(revision.schemas, users);
        }
        until = revision.at;
    }
    for (content, dependants) in live_consumers(db, &name.to_string())? {
        let pinned = fixtures(&db.document(content)?)?.schemas;
        let users = dependants.iter().map(|Dependant { consumer, version, environment }| {
            format!("{consumer} {version} in {environment}")
        });
        if pinned.contains_key(name) {
            add(with_references(name, &pinned), users.collect());
        }
    }
    Ok(all)
}

/// A JSON Schema, or the name of one in the registry. `NAME@DIGEST` is an earlier revision, and
/// the start of the digest is enough.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Side {
    Name(String),
    Schema(Value),
}

/// Two schemas, each with what its references lead to.
pub struct Comparison(pub [(Value, Schemas); 2]);

impl Comparison {
    pub fn gather(db: &mut Db, old: Side, new: Side) -> Result<Self> {
        Ok(Self([old.gather(db, "old")?, new.gather(db, "new")?]))
    }

    pub fn run(&self, options: DiffOptions) -> Result<Diff> {
        let [old, new] = self.0.each_ref().map(|(schema, others)| (schema, others));
        diff_across(old, new, options).map_err(|fault| vec![fault].into())
    }
}

impl Side {
    fn gather(self, db: &mut Db, place: &str) -> Result<(Value, Schemas)> {
        let registry = &snapshot::current(db)?.registry;
        let text = match self {
            Self::Schema(schema) => return Ok((schema, registry.contents())),
            Self::Name(text) => text,
        };
        let (name, digest) = text.split_once('@').unwrap_or((&text, ""));
        let known = name.parse().ok().filter(|name| registry.schemas.contains_key(name));
        let name: SchemaName =
            known.ok_or_else(|| Error::invalid(place, registry.unknown(name)))?;
        let mut revisions = db.revisions(&name)?.into_iter().map(|it| it.schemas);
        let found =
            revisions.rfind(|it| Digest::of_json(&it[&name]).to_string().starts_with(digest));
        let missing = || Error::invalid(place, format!("`{name}` has no revision `{digest}`"));
        found.map(|schemas| (schemas[&name].clone(), schemas)).ok_or_else(missing)
    }
}

//! `contract.toml`, with the chosen target's settings over it and the flags over both.

use std::{collections::BTreeMap, env, path::Path};

use contract_model::{
    Fault,
    fixture::{Scalar, Values, Variant, read_document},
    text::did_you_mean,
};
use contract_verifier::{Headers, Scope};
use serde::Deserialize;
use serde_json::{Value, json};

use super::options::Options;
use crate::{failure, sources::files};

const SCOPE_VARIABLE: &str = "CONTRACT_SCOPE_";
const USUAL_FILE: &str = "contract.toml";

/// The settings that are not about reaching a provider.
const OF_CONTRACTS: [&str; 6] = [
    "provider",
    "registry",
    "consumer_version_selectors",
    "enable_pending",
    "include_wip_pacts_since",
    "allow_no_contracts",
];

pub struct Config {
    pub options: Options,
    pub variants: Vec<Variant>,
    pub scopes: BTreeMap<String, Result<Scope, String>>,
    /// The chosen settings say `production = true`.
    pub is_production: bool,
    /// The provider URLs of all the targets that do.
    pub production_urls: Vec<String>,
}

/// What has no flag.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FileOnly {
    production: bool,
    variants: Vec<Variant>,
    scopes: BTreeMap<String, Value>,
    targets: BTreeMap<String, Values>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenScope {
    headers: BTreeMap<String, Scalar>,
    metadata: Values,
}

impl Config {
    pub fn load(
        path: Option<&Path>,
        target: Option<&String>,
        flags: &Options,
        is_live: bool,
    ) -> failure::Result<Self> {
        let usual = Path::new(USUAL_FILE);
        let table =
            path.or(usual.exists().then_some(usual)).map(read).transpose()?.unwrap_or_default();
        let file = path.unwrap_or(usual).display();
        Ok(Self::combine(table, target, flags, is_live).map_err(|it| Fault::all_in(it, file))?)
    }

    fn combine(
        table: Values,
        target: Option<&String>,
        flags: &Options,
        is_live: bool,
    ) -> Result<Self, Vec<Fault>> {
        let (mut options, mut rest) = split(table, "")?;
        let mut production_urls = Vec::new();
        let mut targets = BTreeMap::new();
        for (name, table) in std::mem::take(&mut rest.targets) {
            let (options, rest) = split(table, &format!("targets.{name}."))?;
            let url = options.get("provider_url").filter(|_| rest.production);
            production_urls
                .extend(url.and_then(|url| Some(expand(url).ok()?.as_str()?.to_owned())));
            targets.insert(name, (options, rest));
        }
        if let Some(name) = target {
            let hint = did_you_mean(name, targets.keys().map(String::as_str));
            let unknown = || vec![Fault::new("targets", format!("there is no `{name}`{hint}"))];
            let (own_options, own) = targets.remove(name).ok_or_else(unknown)?;
            overlay(&mut options, own_options);
            rest.production |= own.production;
            rest.scopes.extend(own.scopes);
            rest.variants.retain(|it| own.variants.iter().all(|own| own.name != it.name));
            rest.variants.extend(own.variants);
        }
        let mut flags = flags.given();
        if !is_live {
            // What a live run needs, such as a token's variable, may well be missing here.
            for settings in [&mut options, &mut flags] {
                settings.retain(|key, _| OF_CONTRACTS.contains(&key.as_str()));
            }
        }
        options.retain(|key, _| key == "header" || !flags.contains_key(key));
        for (key, value) in &mut options {
            *value = expand(value).map_err(|cause| vec![Fault::new(key, cause)])?;
        }
        overlay(&mut options, flags);
        let scopes = rest.scopes.into_iter().map(|(name, it)| (name, expand(&it).and_then(scope)));
        Ok(Self {
            options: read_document(options.into())?,
            variants: rest.variants,
            scopes: scopes.chain(scopes_from_environment()).collect(),
            is_production: rest.production,
            production_urls,
        })
    }
}

impl Options {
    /// Those that are set, by their names in the file.
    pub fn given(&self) -> Values {
        let Value::Object(mut options) = json!(self) else { unreachable!("this is a struct") };
        options.retain(|_, value| ![json!(null), json!(false), json!([])].contains(value));
        options
    }
}

fn read(path: &Path) -> Result<Values, Fault> {
    let text = files::read(path)?;
    toml::from_str(&text).map_err(|error| {
        // The error's own text would quote the line, which may hold a credential.
        let line = error.span().map(|span| text[..span.start].matches('\n').count() + 1);
        let place = line.map(|line| format!("line {line}")).unwrap_or_default();
        Fault::new(place, format!("this is not valid TOML: {}", error.message()))
            .in_file(path.display())
    })
}

/// Checks a table, and parts the options from the rest.
fn split(table: Values, place: &str) -> Result<(Values, FileOnly), Vec<Fault>> {
    let names = ["production", "variants", "scopes", "targets"];
    let table = table.into_iter().map(|(key, value)| (key.replace('-', "_"), value));
    let (rest, options): (Values, Values) = table.partition(|(key, _)| names.contains(&&**key));
    let mut faults = read_document::<Options>(options.clone().into()).err().unwrap_or_default();
    for fault in faults.iter_mut().filter(|fault| fault.cause.starts_with("unknown key")) {
        let known = json!(Options::default());
        let known = known.as_object().into_iter().flat_map(|it| it.keys().map(String::as_str));
        fault.cause = format!("unknown key{}", did_you_mean(&fault.place, known.chain(names)));
    }
    let rest: FileOnly =
        read_document(rest.into()).map_err(|found| faults.extend(found)).unwrap_or_default();
    faults.extend(Variant::faults(&rest.variants));
    faults.iter_mut().for_each(|fault| fault.place.insert_str(0, place));
    if faults.is_empty() { Ok((options, rest)) } else { Err(faults) }
}

/// Headers add up; any other setting replaces the one below it.
fn overlay(below: &mut Values, above: Values) {
    for (key, value) in above {
        match (below.get_mut(&key), value) {
            (Some(Value::Array(headers)), Value::Array(more)) if key == "header" => {
                headers.extend(more)
            }
            (_, value) => drop(below.insert(key, value)),
        }
    }
}

/// Replaces each `${NAME}` with that environment variable.
fn expand(value: &Value) -> Result<Value, String> {
    match value {
        Value::String(text) => {
            let mut pieces = text.split("${");
            let mut expanded = pieces.next().unwrap_or_default().to_owned();
            for piece in pieces {
                let (name, after) = piece.split_once('}').ok_or("a `${` is not closed")?;
                expanded +=
                    &env::var(name).map_err(|_| format!("the variable {name} is not set"))?;
                expanded += after;
            }
            Ok(expanded.into())
        }
        Value::Array(items) => items.iter().map(expand).collect(),
        Value::Object(members) => members.iter().map(|(key, it)| Ok((key, expand(it)?))).collect(),
        other => Ok(other.clone()),
    }
}

fn scope(written: Value) -> Result<Scope, String> {
    // A fault's cause may quote the value.
    let WrittenScope { headers, metadata } = serde_json::from_value(written)
        .map_err(|_| "it must be a table of `headers` and `metadata`, which are tables")?;
    let headers = headers.into_iter().map(|(name, value)| (name.to_lowercase(), vec![value.0]));
    Ok(Scope { headers: Headers::from_iter(headers), metadata })
}

fn scopes_from_environment() -> impl Iterator<Item = (String, Result<Scope, String>)> {
    env::vars_os().filter_map(|(variable, value)| {
        let name =
            variable.to_str()?.strip_prefix(SCOPE_VARIABLE)?.to_lowercase().replace('_', "-");
        let written = serde_json::from_slice(value.as_encoded_bytes());
        Some((name, written.map_err(|_| format!("{variable:?} is not JSON")).and_then(scope)))
    })
}

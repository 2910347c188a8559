//! `verify --offline`: fixture sets and schemas from files alone, to be held to their own examples.

use std::path::{self, Path, PathBuf};

use contract_model::{Fault, registry::Library, text::count};
use contract_verifier::Loader;
use itertools::Itertools;

use super::Found;
use crate::{
    Context,
    failure::Result,
    sources::{contracts, registry},
};

/// Gives the examples' requests an address. Nothing is sent to it.
pub const PROVIDER_URL: &str = "http://localhost";

/// The settings that are not about reaching a provider.
pub const SETTINGS: [&str; 3] = ["provider", "registry", "allow_no_contracts"];

pub fn load(
    paths: &[PathBuf],
    provider: Option<&str>,
    folder: Option<&Path>,
    context: &Context,
) -> Result<Vec<Found>> {
    let usual = [PathBuf::from("fixtures")];
    let contracts::Contracts { pacts, mut fixtures } =
        contracts::load(if paths.is_empty() { &usual } else { paths })?;
    if !pacts.is_empty() {
        let pacts = count(pacts.len(), "pact");
        context.printer.progress(format!("Leaving out {pacts}: only fixture sets are replayed"));
    }
    fixtures.retain(|file| provider.is_none_or(|name| file.set.provider == name));
    let (mut loader, mut found, mut faults) = (Loader::offline(), Vec::new(), Vec::new());
    let registry_of = |file: &str| folder.map(Path::to_owned).or_else(|| nearest(file));
    for (place, files) in &fixtures.iter().chunk_by(|it| registry_of(&it.file)) {
        let library = place.as_deref().map(library).transpose()?.unwrap_or_default();
        for file in files {
            match file.pin(&library) {
                Ok(pinned) => found.push(Found {
                    contract: loader.fixtures(&pinned, file.file.clone()),
                    arguments: vec![file.file.clone()],
                    results_url: None,
                }),
                Err(more) => faults.extend(more),
            }
        }
    }
    if faults.is_empty() { Ok(found) } else { Err(faults.into()) }
}

/// The folder that a live run would read, though that one asks the broker for what is missing.
fn nearest(file: &str) -> Option<PathBuf> {
    let (file, here) = (path::absolute(file).ok()?, path::absolute(".").ok()?);
    let is_last = |folder: &Path| folder == here || folder.join(".git").exists();
    let above = file.ancestors().skip(1).take_while_inclusive(|folder| !is_last(folder));
    let is_registry = |it: &&Path| it.join("schemas").is_dir() || it.join("profiles").is_dir();
    above.chain([here.as_path()]).find(is_registry).map(Path::to_owned)
}

fn library(place: &Path) -> std::result::Result<Library, Vec<Fault>> {
    if !place.is_dir() {
        return Ok(registry::load(place)?.library());
    }
    let mut faults = Vec::new();
    let (files, _) = registry::among(&[place.to_owned()], &mut faults);
    if faults.is_empty() { Ok(files.read()?.registry.library()) } else { Err(faults) }
}

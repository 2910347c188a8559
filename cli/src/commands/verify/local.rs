//! Contracts from files.

use std::path::{Path, PathBuf};

use contract_model::{Fault, json::syntax_fault, registry::Library, text::did_you_mean};
use contract_verifier::Loader;
use itertools::Itertools;

use super::Found;
use crate::{
    Context,
    failure::{Failure, Result},
    sources::{contracts, registry},
};

pub fn load(
    paths: &[PathBuf],
    provider: &str,
    folder: Option<&Path>,
    context: &Context,
) -> Result<Vec<Found>> {
    let contracts::Contracts { pacts, fixtures } = contracts::load(paths)?;
    let providers = (pacts.iter().map(|pact| pact.provider.as_str()))
        .chain(fixtures.iter().map(|file| file.set.provider.as_str()));
    let others = providers.filter(|name| *name != provider).unique().collect_vec();
    if !others.is_empty() {
        let hint = did_you_mean(provider, others.iter().copied());
        context
            .printer
            .progress(format!("Leaving out the contracts with {}{hint}", others.join(", ")));
    }
    let (mut loader, mut found, mut faults) = (Loader::default(), Vec::new(), Vec::<Fault>::new());
    let mut add = |contract, file: &str| {
        found.push(Found { contract, arguments: vec![file.to_owned()], results_url: None });
    };
    for pact in pacts.iter().filter(|pact| pact.provider == provider) {
        match serde_json::from_str(&pact.text) {
            Ok(document) => add(loader.pact(document, pact.file.clone()), &pact.file),
            Err(error) => faults.push(syntax_fault(&error).in_file(&pact.file)),
        }
    }
    let fixtures =
        fixtures.iter().filter(|file| file.set.provider == provider).cloned().collect_vec();
    match registry::pin(context, &fixtures, folder, Library::default()) {
        Ok(pinned) => fixtures.iter().zip(&pinned).for_each(|(file, pinned)| {
            add(loader.fixtures(pinned, file.file.clone()), &file.file);
        }),
        Err(Failure::Input(more)) => faults.extend(more),
        Err(failure) => return Err(failure),
    }
    if faults.is_empty() { Ok(found) } else { Err(faults.into()) }
}

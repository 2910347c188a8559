//! Contracts from files.

use std::path::PathBuf;

use contract_model::text::count;
use contract_verifier::Original;

use super::{Found, options::Options};
use crate::{Context, failure::Result, sources::contracts};

pub fn load(paths: &[PathBuf], options: &Options, context: &Context) -> Result<Vec<Found>> {
    let contracts = contracts::load(paths)?.with(options.provider.as_deref(), &context.printer);
    let originals = contracts.pinned(options.registry.as_deref(), Some(&context.broker))?;
    Ok(originals.into_iter().map(found).collect())
}

/// Only fixture sets have examples to replay, and no broker is asked for their schemas.
pub fn offline(paths: &[PathBuf], options: &Options, context: &Context) -> Result<Vec<Found>> {
    let usual = [PathBuf::from("fixtures")];
    let all = contracts::load(if paths.is_empty() { &usual } else { paths })?;
    let mut contracts = all.with(options.provider.as_deref(), &context.printer);
    if !contracts.pacts.is_empty() {
        let pacts = count(contracts.pacts.drain(..).len(), "pact");
        context.printer.progress(format!("Leaving out {pacts}: only fixture sets are replayed"));
    }
    Ok(contracts.pinned(options.registry.as_deref(), None)?.into_iter().map(found).collect())
}

fn found((file, original): (String, Original)) -> Found {
    let arguments = vec![file.clone()];
    Found { original, source: file, is_pending: false, arguments, results_url: None }
}

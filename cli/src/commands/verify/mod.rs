//! `verify`: gathers contracts, runs them against the provider, reports, and publishes.

pub(super) mod chaos;
pub(super) mod config;
mod fetch;
mod local;
pub(super) mod options;
pub(super) mod output;
mod results;
pub(super) mod settings;

use contract_compat::openapi::Document;
use contract_model::Fault;
use contract_verifier::{Contract, Loader, Original, Plan, Settings};
use itertools::Itertools;
use url::Url;

pub use self::options::Arguments;
use self::{config::Config, options::Options, results::Subject};
use super::{lock, provider};
use crate::{
    Context,
    failure::{Failure, Result},
};

/// A contract, with where it came from.
struct Found {
    original: Original,
    /// A file, or a consumer's version.
    source: String,
    is_pending: bool,
    /// What makes `verify` load this contract alone.
    arguments: Vec<String>,
    results_url: Option<Url>,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let (printer, is_live) = (&context.printer, !self.offline && self.openapi.is_none());
        let config =
            Config::load(self.config.as_deref(), self.target.as_ref(), &self.options, is_live)?;
        let options = &config.options;
        lock::check(self.paths.iter().chain(&options.registry))?;
        if !self.offline {
            options.provider()?;
        }
        let settings = match is_live {
            true => self.chaos.apply(settings::settings(&config, self.allow_remote)?),
            false => Settings::default(),
        };
        let subject = self.publishing.publish.then(|| Subject::new(options, &self.publishing));
        let subject = subject.transpose()?;
        let (text, document) =
            self.openapi.as_deref().map(provider::publish::read).transpose()?.unzip();

        let (found, loader) = self.gather(options, context)?;
        let urls = found.iter().filter_map(|it| it.results_url.clone()).collect_vec();
        if is_live && subject.is_some() && urls.len() < found.len() {
            return Err(Failure::Usage(
                "results can be published only for contracts from the broker\n\
                 hint: publish the contracts, then verify without a PATH"
                    .to_owned(),
            ));
        }
        let contracts = self.load(&found, loader, document.as_ref())?;

        let plan = Plan::new(&contracts, &settings, &settings::filter(&self.filters))
            .advertising(&options.capability);
        if is_live && plan.ignores_states() {
            printer.warning("provider states are not set up, as there is no --state-change-url");
        }
        let bar = printer.progress_bar(plan.case_count());
        let mut report = plan.run(&|| bar.inc(1)).map_err(Failure::Usage)?;
        drop(bar);
        chaos::sum_up(&settings, printer);

        report.offline = self.offline;
        report.success |= contracts.is_empty() && options.allow_no_contracts;
        for (contract, found) in report.contracts.iter_mut().zip(&found) {
            for case in contract.cases.iter_mut().filter(|case| case.is_unmet()) {
                case.rerun = Some(output::rerun(&self, context, &found.arguments, &case.id));
            }
        }
        printer.answer(&report, || output::terminal(&report));
        // A report that cannot be written must not keep a failure from the broker.
        let written = output::write_files(&report, &self.reports);
        match (subject, text) {
            (Some(subject), Some(document)) => subject.publish_document(document, context)?,
            (Some(subject), None) => subject.publish(&report, &urls, context)?,
            (None, _) => {}
        }
        written.map(|()| report.success.into())
    }

    /// The contracts, and the loader that suits their source.
    fn gather(&self, options: &Options, context: &Context) -> Result<(Vec<Found>, Loader)> {
        if self.offline {
            return Ok((local::offline(&self.paths, options, context)?, Loader::offline()));
        } else if !self.paths.is_empty() {
            return Ok((local::load(&self.paths, options, context)?, Loader::default()));
        }
        let (broker, provider) = (&context.broker.connect()?, options.provider()?);
        let found = match &self.pact_url[..] {
            [] => fetch::selected(broker, options, &self.publishing, &context.printer)?,
            urls => urls.iter().map(|url| fetch::at(broker, provider, url)).try_collect()?,
        };
        Ok((found, fetch::loader(broker)?))
    }

    fn load(
        &self,
        found: &[Found],
        mut loader: Loader,
        document: Option<&Document>,
    ) -> Result<Vec<Contract>> {
        let load = |Found { original, source, is_pending, .. }: &Found| {
            let loaded = match document.zip(self.openapi.as_ref()) {
                Some((document, file)) => Contract::against(
                    document,
                    original,
                    format!("{source}, against {}", file.display()),
                ),
                None => loader.load(original, source.clone()).map_err(|fault| vec![fault]),
            };
            let mut contract = loaded.map_err(|faults| Fault::all_in(faults, source))?;
            contract.is_pending = *is_pending;
            Ok(contract)
        };
        found.iter().map(load).collect()
    }
}

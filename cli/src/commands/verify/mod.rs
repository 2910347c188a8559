//! `verify`: gathers contracts, runs them against the provider, reports, and publishes.

pub(super) mod config;
mod fetch;
mod local;
mod offline;
mod openapi;
pub(super) mod options;
pub(super) mod output;
mod results;
pub(super) mod settings;

use contract_verifier::{Contract, Plan};
use itertools::Itertools;
use url::Url;

use self::{config::Config, options::Arguments, results::Subject};
use crate::{
    Context, build,
    failure::{Failure, Result},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check a provider against its consumers' contracts
    Verify(Box<Arguments>),
}

/// A contract, with where it came from.
struct Found {
    contract: Contract,
    /// What makes `verify` load this contract alone.
    arguments: Vec<String>,
    results_url: Option<Url>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        let Self::Verify(arguments) = self;
        let (printer, publishing) = (&context.printer, &arguments.publishing);
        let config = Config::load(&arguments)?;
        super::lock::check(arguments.paths.iter().chain(&config.options.registry))?;
        if let Some(file) = &arguments.openapi {
            return openapi::run(file, &arguments, &config.options, context);
        }
        // Offline, no provider has to be chosen.
        let provider = match arguments.offline {
            true => "",
            false => settings::required(&config.options.provider, "provider")?,
        };
        let settings = arguments.chaos.apply(settings::settings(&config, arguments.allow_remote)?);
        let branch = || publishing.provider_branch.clone().or_else(build::branch);
        let subject =
            publishing.publish.then(|| Subject::new(provider, branch(), publishing)).transpose()?;

        let registry = config.options.registry.as_deref();
        let found = if arguments.offline {
            offline::load(&arguments.paths, config.options.provider.as_deref(), registry, context)?
        } else if !arguments.paths.is_empty() {
            local::load(&arguments.paths, provider, registry, context)?
        } else if !arguments.pact_url.is_empty() {
            fetch::at_urls(&context.broker.connect()?, provider, &arguments.pact_url)?
        } else {
            let (broker, tags) = (context.broker.connect()?, &publishing.provider_tags);
            fetch::selected(&broker, provider, branch().as_deref(), tags, &config.options, printer)?
        };
        let (contracts, sources, urls): (Vec<_>, Vec<_>, Vec<_>) =
            found.into_iter().map(|it| (it.contract, it.arguments, it.results_url)).multiunzip();
        let urls = urls.into_iter().flatten().collect_vec();
        if subject.is_some() && urls.len() < contracts.len() {
            return Err(Failure::Usage(
                "results can be published only for contracts from the broker\n\
                 hint: publish the contracts, then verify without a PATH"
                    .to_owned(),
            ));
        }

        let plan = Plan::new(&contracts, &settings, &settings::filter(&arguments.filters))
            .advertising(&config.options.capability);
        if plan.ignores_states() && !arguments.offline {
            printer.warning("provider states are not set up, as there is no --state-change-url");
        }
        let bar = printer.progress_bar(plan.case_count());
        let mut report = plan.run(&|| bar.inc(1)).map_err(Failure::Usage)?;
        drop(bar);
        super::explore::chaos::sum_up(&settings, printer);

        report.offline = arguments.offline;
        report.success |= contracts.is_empty() && config.options.allow_no_contracts;
        for (contract, source) in report.contracts.iter_mut().zip(&sources) {
            for case in contract.cases.iter_mut().filter(|case| case.is_unmet()) {
                case.rerun = Some(output::rerun(&arguments, context, source, &case.id));
            }
        }
        printer.answer(&report, || output::terminal(&report));
        // A report that cannot be written must not keep a failure from the broker.
        let written = output::write_files(&report, &arguments.reports);
        if let Some(subject) = subject {
            subject.publish(&context.broker.connect()?, &report, &urls, printer)?;
        }
        written.map(|()| report.success.into())
    }
}

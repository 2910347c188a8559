//! `explore`.

use std::path::PathBuf;

use contract_compat::openapi::Document;
use contract_model::{
    Digest, Fault,
    fixture::FixtureSet,
    registry::Library,
    text::{count, shell_word},
};
use contract_verifier::{
    Settings,
    explore::{Api, Budget, Exploration, endpoints},
    without_credentials,
};
use itertools::Itertools;

use super::provider::Provider;
use crate::{
    Context,
    commands::verify::{
        chaos::{self, ChaosOptions},
        options::Reports,
        output,
    },
    failure::{Failure, Result},
    sources::{contracts, files, registry},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Fixture sets, or folders of them
    #[arg(value_name = "PATH", required_unless_present = "openapi")]
    paths: Vec<PathBuf>,
    /// Take the operations from this OpenAPI document
    #[arg(long, value_name = "FILE", conflicts_with = "paths")]
    openapi: Option<PathBuf>,
    /// The same seed gives the same run
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many sequences to run
    #[arg(long, value_name = "N", default_value_t = 50)]
    sequences: usize,
    /// How many calls to choose for each
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=200))]
    length: u16,
    /// Stop after this many different failures
    #[arg(long, value_name = "N", default_value_t = 20)]
    max_failures: usize,
    /// Where failures are saved as fixture sets
    #[arg(long, value_name = "FOLDER", default_value = "failures")]
    save: PathBuf,
    /// Allow a host that is not loopback
    #[arg(long)]
    allow_remote: bool,
    #[command(flatten)]
    provider: Provider,
    #[command(flatten)]
    chaos: ChaosOptions,
    #[command(flatten)]
    reports: Reports,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let (provider, registry, settings) = self.provider.load(self.allow_remote)?;
        let (printer, settings) = (&context.printer, self.chaos.apply(settings));
        let api = self.api(&provider, registry, context)?;
        let Self { seed, sequences, length, max_failures, .. } = self;
        let budget = Budget { seed, sequences, length: length.into(), max_failures };
        let (bar, stop) = (printer.progress_bar(sequences), super::interruption());
        let mut found =
            api.explore(&settings, &budget, &stop, &|| bar.inc(1)).map_err(Failure::Usage)?;
        drop(bar);

        let is_real = settings.chaos.is_none();
        let saved = if is_real { self.save(&mut found, &provider, &settings) } else { Ok(()) };
        let (calls, sequences) = (count(found.calls, "call"), count(found.sequences, "sequence"));
        printer.progress(format!("Made {calls} in {sequences}, with the seed {seed}"));
        for (route, number) in &found.left_behind {
            printer.warning(format!("{} at {route} could not be deleted", count(*number, "thing")));
        }
        if found.interrupted {
            printer.warning("the run was interrupted, so it does not pass");
        }
        chaos::sum_up(&settings, printer);
        printer.answer(&found, || output::terminal(&found.report));
        output::write_files(&found.report, &self.reports)?;
        saved.map(|()| found.report.success.into())
    }

    fn api(&self, provider: &str, folder: Option<PathBuf>, context: &Context) -> Result<Api> {
        if let Some(path) = &self.openapi {
            let in_file = |fault: Fault| fault.in_file(path.display());
            let document = Document::parse(&files::read(path)?).map_err(in_file)?;
            let api = Api::new(&document.endpoints(), &Default::default());
            return Ok(api.map_err(|faults| Fault::all_in(faults, path.display()))?);
        }
        let fixtures =
            contracts::load(&self.paths)?.with(Some(provider), &context.printer).fixtures;
        if fixtures.is_empty() {
            return Err(Failure::Usage(format!("no fixture set is with the provider {provider}")));
        }
        let pinned =
            registry::pin(Some(&context.broker), &fixtures, folder.as_deref(), Library::default())?;
        Ok(Api::new(&endpoints(&pinned), &registry::library_of(pinned).schemas)?)
    }

    /// One file for each failure. Its name follows its content, so no other is overwritten.
    fn save(&self, found: &mut Exploration, provider: &str, settings: &Settings) -> Result<()> {
        for scenario in &found.scenarios {
            let words = scenario.name.split(|c: char| !c.is_ascii_alphanumeric());
            let stem = words.filter(|word| !word.is_empty()).join("-").to_lowercase();
            let path = self.save.join(format!("{stem:.100}-{:.6}.json", Digest::of_json(scenario)));
            let mut set = FixtureSet::default();
            (set.consumer, set.provider) = ("explore".to_owned(), provider.to_owned());
            set.scenarios.push(scenario.clone());
            super::save(&set, &path)?;
            let (url, file) =
                (without_credentials(&settings.provider_url), path.display().to_string());
            let words = ["--provider", provider, "--provider-url", &url, &file].map(shell_word);
            let remote = if self.allow_remote { " --allow-remote" } else { "" };
            let cases = found.report.contracts.iter_mut().flat_map(|it| &mut it.cases);
            for case in cases.filter(|case| case.name == scenario.name) {
                case.rerun = Some(format!("contract-cli verify {}{remote}", words.join(" ")));
            }
        }
        Ok(())
    }
}

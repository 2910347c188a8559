//! `mock`.

use std::path::PathBuf;

use contract_model::{registry::Registry, text::count};
use contract_verifier::{
    Original,
    mock::{Mock, Profiles},
};
use itertools::Itertools;

use crate::{
    Context,
    commands::verify::chaos::ChaosOptions,
    failure::{Answer, Failure, Result},
    sources::{contracts, registry},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Pact files, fixture sets, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The port on 127.0.0.1; with 0, any that is free
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// Serve only the contracts with this provider
    #[arg(long, value_name = "NAME")]
    provider: Option<String>,
    /// The folder with the schemas and profiles [default: the nearest]
    #[arg(long, value_name = "FOLDER")]
    registry: Option<PathBuf>,
    /// The surface by which clients are resolved [default: the provider's only one, or its namesake]
    #[arg(long)]
    surface: Option<String>,
    #[command(flatten)]
    chaos: ChaosOptions,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let printer = &context.printer;
        let contracts = contracts::load(&self.paths)?.with(self.provider.as_deref(), printer);
        let providers = contracts.providers().map(str::to_owned).collect_vec();
        let nearest = contracts.fixtures.iter().find_map(|file| registry::nearest(&file.file));
        let (mut mock, mut names_profiles) = (Mock::default(), false);
        for (file, original) in contracts.pinned(self.registry.as_deref(), Some(&context.broker))? {
            mock.add(&original).map_err(|fault| fault.in_file(file))?;
            names_profiles |=
                matches!(original, Original::Fixtures(set) if !set.profiles.is_empty());
        }
        if mock.stub_count() == 0 {
            return Err(Failure::Usage("there is no HTTP interaction to serve".to_owned()));
        }
        let registry = match self.registry.clone().or(nearest.map(|it| PathBuf::from(".").join(it)))
        {
            Some(path) if path.is_file() || path.join("profiles").is_dir() => {
                Some(registry::load(&path)?)
            }
            _ => names_profiles.then(|| registry::of_broker(&context.broker)).transpose()?,
        };
        mock.profiles = registry.and_then(|registry| {
            let surface = self.surface.or_else(|| surface(&registry, &providers, context))?;
            Some(Profiles::new(registry, surface))
        });
        mock.chaos = self.chaos.chaos();
        printer.progress(format!("Serving {}", count(mock.stub_count(), "interaction")));
        mock.serve(&super::listen(self.port, context)?, &|line| printer.progress(line));
        Ok(Answer::Yes)
    }
}

/// The providers' only surface, or the one that is named like one of them.
fn surface(registry: &Registry, providers: &[String], context: &Context) -> Option<String> {
    let own = registry.profiles.values().filter(|it| providers.contains(&it.provider));
    let mut surfaces = own.map(|profile| &profile.surface).unique().collect_vec();
    if surfaces.iter().any(|surface| providers.contains(surface)) {
        surfaces.retain(|surface| providers.contains(surface));
    }
    if surfaces.len() > 1 {
        let surfaces = surfaces.iter().join(" or ");
        context.printer.warning(format!("to answer by profile, give --surface {surfaces}"));
    }
    surfaces.into_iter().exactly_one().ok().cloned()
}

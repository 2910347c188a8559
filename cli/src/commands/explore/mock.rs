//! `mock`.

use std::path::PathBuf;

use contract_model::{Fault, json::syntax_fault, registry::Library, text::count};
use contract_verifier::mock::{Mock, Profiles};
use itertools::Itertools;

use super::chaos::ChaosOptions;
use crate::{
    Context,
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
        let contracts::Contracts { mut pacts, mut fixtures } = contracts::load(&self.paths)?;
        let is_served = |provider: &String| self.provider.iter().all(|name| name == provider);
        pacts.retain(|pact| is_served(&pact.provider));
        fixtures.retain(|file| is_served(&file.set.provider));
        let mut mock = Mock::default();
        for pact in &pacts {
            let document = serde_json::from_str(&pact.text).map_err(|error| syntax_fault(&error));
            let added = document.and_then(|it| mock.add_pact(&it).map_err(|it| Fault::new("", it)));
            added.map_err(|fault| fault.in_file(&pact.file))?;
        }
        let pinned =
            registry::pin(context, &fixtures, self.registry.as_deref(), Library::default())?;
        for (file, set) in fixtures.iter().zip(&pinned) {
            mock.add_fixtures(set).map_err(|cause| Fault::new("", cause).in_file(&file.file))?;
        }
        if mock.stub_count() == 0 {
            return Err(Failure::Usage("there is no HTTP interaction to serve".to_owned()));
        }

        let nearest = fixtures.iter().find_map(|file| registry::nearest(&file.file));
        let registry = match self.registry.or(nearest.map(|folder| PathBuf::from(".").join(folder)))
        {
            Some(path) if path.is_file() || path.join("profiles").is_dir() => {
                Some(registry::load(&path)?)
            }
            _ if pinned.iter().all(|set| set.profiles.is_empty()) => None,
            _ => Some(registry::of_broker(context)?),
        };
        let providers = pacts.iter().map(|it| &it.provider);
        let providers = providers.chain(fixtures.iter().map(|it| &it.set.provider)).collect_vec();
        mock.profiles = registry.and_then(|registry| {
            let own = registry.profiles.values().filter(|it| providers.contains(&&it.provider));
            let mut surfaces = own.map(|profile| &profile.surface).unique().collect_vec();
            if surfaces.iter().any(|surface| providers.contains(surface)) {
                surfaces.retain(|surface| providers.contains(surface));
            }
            let surface =
                self.surface.or(surfaces.iter().exactly_one().ok().map(|it| (*it).clone()));
            if surface.is_none() && !surfaces.is_empty() {
                let surfaces = surfaces.iter().join(" or ");
                context.printer.warning(format!("to answer by profile, give --surface {surfaces}"));
            }
            Some(Profiles::new(registry, surface?))
        });
        mock.chaos = self.chaos.chaos();
        context.printer.progress(format!("Serving {}", count(mock.stub_count(), "interaction")));
        mock.serve(&super::listen(self.port, context)?, &|line| context.printer.progress(line));
        Ok(Answer::Yes)
    }
}

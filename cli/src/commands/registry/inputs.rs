//! The arguments that these commands share.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use contract_model::{
    registry::{Client, Event, Registry, Resolution, Resolver},
    text::did_you_mean,
};

use crate::{
    Context,
    failure::{Failure, Result},
    sources::{files, registry},
};

#[derive(clap::Args)]
pub struct Source {
    /// A folder with schemas/ and profiles/, or a saved bundle, to use instead of the broker
    #[arg(long, value_name = "FOLDER")]
    registry: Option<PathBuf>,
}

impl Source {
    pub fn load(&self, context: &Context) -> Result<Registry> {
        match &self.registry {
            Some(path) => Ok(registry::load(path)?),
            None => registry::of_broker(&context.broker),
        }
    }
}

#[derive(clap::Args)]
pub struct Identity {
    /// The part of the product that the client shows
    #[arg(long)]
    surface: String,
    /// The client's platform, such as web, ios or android
    #[arg(long)]
    platform: Option<String>,
    /// The client's version, as it sends it
    #[arg(long)]
    version: Option<String>,
}

impl Identity {
    pub fn resolve<'a>(
        &self,
        registry: &Registry,
        resolver: &'a Resolver,
        context: &Context,
    ) -> Resolution<'a> {
        let Self { surface, platform, version } = self;
        // A client cannot be refused, but a person at a terminal has probably mistyped.
        let surfaces = || registry.profiles.values().map(|profile| profile.surface.as_str());
        if !surfaces().any(|known| known.eq_ignore_ascii_case(surface.trim())) {
            let hint = did_you_mean(surface, surfaces());
            context.printer.warning(format!("no profile is for the surface `{surface}`{hint}"));
        }
        let [platform, version] =
            [platform, version].map(|text| text.as_deref().unwrap_or_default());
        let resolution = resolver.resolve(&Client { surface, platform, version, candidate: "" });
        if let Some(profile) =
            registry.profiles.get(resolution.profile).filter(|_| resolution.deprecated)
        {
            context.printer.warning(format!("`{}` is {}", profile.name, profile.lifecycle));
        }
        resolution
    }
}

#[derive(clap::Args)]
pub struct Events {
    /// A JSON file with {"events": [...]}, or the list alone [default: standard input]
    file: Option<PathBuf>,
}

impl Events {
    pub fn read(&self) -> Result<Vec<Event>> {
        if let Some(path) = self.file.as_ref().filter(|path| path.as_os_str() != "-") {
            let events = Event::parse_list(&files::read(path)?);
            return Ok(events.map_err(|fault| fault.in_file(path.display()))?);
        }
        if self.file.is_none() && io::stdin().is_terminal() {
            return Err(Failure::Usage("name a file of events, or pipe them in".into()));
        }
        let events = Event::parse_list(&files::read_stdin()?);
        Ok(events.map_err(|fault| fault.in_file(files::STDIN))?)
    }
}

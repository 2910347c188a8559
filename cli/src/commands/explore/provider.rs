//! How `explore` and `record` reach a provider.

use std::path::PathBuf;

use contract_verifier::Settings;

use crate::{
    commands::verify::{config::Config, options::Options, settings},
    failure::Result,
};

/// The settings of `verify`, without those that choose contracts from the broker.
#[derive(clap::Args)]
#[command(mut_args(|it| match it.get_id().as_str() {
    "consumer_version_selectors" | "enable_pending" | "include_wip_pacts_since"
    | "allow_no_contracts" | "concurrency" | "message_url" => it.hide(true),
    _ => it,
}))]
#[group(skip)]
pub struct Provider {
    /// The settings file [default: contract.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use the settings under `[targets.NAME]`
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    #[command(flatten)]
    options: Options,
}

impl Provider {
    /// Its name, the registry's folder, and how to reach it.
    pub fn load(&self, allows_remote: bool) -> Result<(String, Option<PathBuf>, Settings)> {
        let config =
            Config::load(self.config.as_deref(), self.target.as_ref(), &self.options, true)?;
        let name = config.options.provider()?.to_owned();
        Ok((name, config.options.registry.clone(), settings::settings(&config, allows_remote)?))
    }
}

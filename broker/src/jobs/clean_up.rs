//! Clean-up outside a request: once a day in the server, or as a command.

use std::{error::Error, num::NonZeroU32};

use actix_web::rt::System;
use contract_model::{
    access::{Caller, Role},
    api::upkeep::{Removal, Rules},
};
use contract_store::Store;

use crate::{Database, app::upkeep::clean_up, error::Result};

#[derive(Clone, Copy, clap::Args)]
pub struct Keep {
    /// Keep versions that were created, or were live, within this many days
    #[arg(long, env = "CONTRACT_BROKER_KEEP_DAYS", value_name = "DAYS")]
    #[arg(default_value_t = Rules::DEFAULT.keep_days)]
    keep_days: u16,
    /// Keep this many of the newest versions of each application, and of its main branch
    #[arg(long, env = "CONTRACT_BROKER_KEEP_LATEST", value_name = "NUMBER")]
    #[arg(default_value_t = Rules::DEFAULT.keep_latest)]
    keep_latest: NonZeroU32,
}

impl From<Keep> for Rules {
    fn from(Keep { keep_days, keep_latest }: Keep) -> Self {
        Self { keep_days, keep_latest, ..Self::DEFAULT }
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Remove what the preview lists
    #[arg(long)]
    apply: bool,
    #[command(flatten)]
    keep: Keep,
    /// Remove at most this many versions
    #[arg(long, default_value_t = Rules::DEFAULT.limit, value_name = "NUMBER")]
    limit: NonZeroU32,
    /// Print JSON, which names every version
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    database: Database,
}

impl Arguments {
    pub fn run(self) -> Result<(), Box<dyn Error>> {
        let location = &self.database.location;
        if self.database.is_missing() {
            return Err(format!("there is no database {location}").into());
        }
        let (store, rules) =
            (Store::open(location)?, Rules { limit: self.limit, ..self.keep.into() });
        let removal = System::new().block_on(async {
            if self.apply {
                run_as("operator", &store, rules).await
            } else {
                clean_up::preview(&store, rules).await
            }
        })?;
        println!(
            "{}",
            if self.json { serde_json::to_string(&removal)? } else { removal.to_string() }
        );
        Ok(())
    }
}

pub async fn daily(store: &Store, rules: Rules) -> Result<()> {
    let removal = run_as("broker", store, rules).await?;
    tracing::info!(
        job = "clean-up",
        versions = removal.version_count(),
        contents = removal.contents
    );
    Ok(())
}

async fn run_as(caller: &str, store: &Store, rules: Rules) -> Result<Removal> {
    let caller = Caller::unlimited(caller, Role::Admin);
    clean_up::run(store, &store.as_caller(caller, "contract-broker clean-up"), rules).await
}

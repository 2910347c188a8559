//! The flags of `--chaos`, which `verify`, `explore` and `mock` share.

use std::time::Duration;

use contract_model::text::count;
use contract_verifier::{Chaos, Mishap, Settings};

use crate::printer::Printer;

#[derive(clap::Args)]
#[command(next_help_heading = "Chaos")]
pub struct ChaosOptions {
    /// Inject faults: delay, error, drop and corrupt, or those that are listed
    #[arg(long, value_name = "FAULTS", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    chaos: Option<Vec<Mishap>>,
    /// The share of requests that meet a fault
    #[arg(long, value_name = "0..1", default_value_t = 0.25, value_parser = share, requires = "chaos")]
    chaos_rate: f64,
    /// The same seed gives the same faults
    #[arg(long, value_name = "N", default_value_t = 0, requires = "chaos")]
    chaos_seed: u64,
    /// How long a delay is
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 1000, requires = "chaos")]
    chaos_delay: u64,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or("give a number from 0 to 1")
}

impl ChaosOptions {
    pub fn chaos(&self) -> Option<Chaos> {
        self.chaos.as_ref().map(|listed| Chaos {
            mishaps: if listed.is_empty() { Mishap::ALL.to_vec() } else { listed.clone() },
            rate: self.chaos_rate,
            seed: self.chaos_seed,
            delay: Duration::from_millis(self.chaos_delay),
            ledger: Default::default(),
        })
    }

    /// Requests go one at a time, so that a seed's faults meet the same ones, and none is retried.
    pub fn apply(&self, settings: Settings) -> Settings {
        match self.chaos() {
            None => settings,
            chaos => Settings { chaos, concurrency: std::num::NonZeroUsize::MIN, ..settings },
        }
    }
}

pub fn sum_up(settings: &Settings, printer: &Printer) {
    if let Some(Chaos { ledger, seed, .. }) = &settings.chaos {
        let faults = count(ledger.lock().expect("drawing does not panic").injected, "fault");
        printer.warning(format!("chaos injected {faults} with the seed {seed}"));
    }
}

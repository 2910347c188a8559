//! `record`.

use std::{
    path::PathBuf,
    sync::{Arc, atomic::Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use contract_model::{fixture::FixtureSet, name, text::count};
use contract_verifier::record::Recorder;
use itertools::Itertools;

use super::provider::Provider;
use crate::{
    Context,
    failure::{Answer, Failure, Result},
    printer::{Format, Printer},
};

const PAUSE: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Arguments {
    /// The application that sends the requests
    #[arg(long, value_name = "NAME")]
    consumer: String,
    /// The port on 127.0.0.1; with 0, any that is free
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// The file to write [default: fixtures/CONSUMER-PROVIDER.json]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    /// Also write this request header down
    #[arg(long, value_name = "NAME")]
    keep_header: Vec<String>,
    #[command(flatten)]
    provider: Provider,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let (provider, _, settings) = self.provider.load(false)?;
        for (flag, text) in [("consumer", &self.consumer), ("provider", &provider)] {
            name::check(text).map_err(|cause| Failure::Usage(format!("--{flag} {cause}")))?;
        }
        let usual = format!("{}-{provider}.json", self.consumer).replace(['/', '\\'], "-");
        let path = self.save.unwrap_or_else(|| PathBuf::from("fixtures").join(usual));
        let file = path.display();
        if path.exists() && !self.force {
            return Err(Failure::Usage(format!(
                "{file} exists\nhint: pass --force, or --save FILE"
            )));
        }
        let mut set = FixtureSet::default();
        (set.consumer, set.provider) = (self.consumer, provider);
        let recorder =
            Arc::new(Recorder::new(settings, &self.keep_header).map_err(Failure::Usage)?);
        let (stop, proxy) = (super::interruption(), recorder.clone());
        let server = super::listen(self.port, context)?;
        thread::spawn(move || {
            proxy.serve(&server, &|line| Printer::new(Format::Text).progress(line))
        });

        // The file is kept up to date, so that even a kill loses little.
        let (mut saved, mut needs, mut is_last) = (0, Default::default(), false);
        let mut due = Instant::now();
        while !is_last {
            thread::sleep(PAUSE);
            let now = Instant::now();
            is_last = stop.load(Relaxed);
            if recorder.count() > saved && (is_last || now >= due) {
                saved = recorder.count();
                let recording = recorder.recording();
                (set.interactions, set.scenarios) = (recording.interactions, recording.scenarios);
                needs = (recording.headers, recording.scope_keys);
                super::save(&set, &path)?;
                due = now + 10 * now.elapsed();
            }
        }
        let printer = &context.printer;
        if saved == 0 {
            printer.warning("nothing was recorded");
            return Ok(Answer::No);
        }
        printer.progress(format!("Recorded {} in {file}", count(saved, "exchange")));
        let (headers, keys) = needs;
        if !headers.is_empty() {
            let flags = headers.iter().map(|name| format!("--header '{name}: ...'")).join(" ");
            printer.progress(format!("hint: credentials were left out; verify with {flags}"));
        }
        if !keys.is_empty() {
            let keys = keys.iter().join(", ");
            printer.progress(format!("hint: verify with a --scope whose metadata has {keys}"));
        }
        Ok(Answer::Yes)
    }
}

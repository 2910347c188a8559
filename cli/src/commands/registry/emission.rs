use contract_model::{
    registry::{Catalog, EmissionReport, Resolver, Status, TEXT_ONLY},
    text::count,
};
use itertools::Itertools;

use super::inputs::{Events, Identity, Source};
use crate::{
    Context,
    failure::{Failure, Result},
    printer::Plain,
    sources::registry::JsonSchema,
};

#[derive(clap::Args)]
#[command(mut_arg("surface", |surface| surface.required(false).required_unless_present("profile")))]
pub struct Check {
    #[command(flatten)]
    events: Events,
    /// The profile to check against, instead of a client's
    #[arg(long, conflicts_with = "Identity")]
    profile: Option<String>,
    #[command(flatten)]
    client: Option<Identity>,
    /// Exit with 1 if anything is found
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    source: Source,
}

impl Check {
    pub fn run(self, context: &Context) -> Result {
        let registry = self.source.load(context)?;
        let resolver = Resolver::new(&registry);
        let (profile, capabilities) = match (&self.client, self.profile.as_deref()) {
            (Some(client), _) => {
                let resolution = client.resolve(&registry, &resolver, context);
                (resolution.profile, resolution.capabilities)
            }
            (None, None | Some(TEXT_ONLY)) => (TEXT_ONLY, &Default::default()),
            (None, Some(name)) => {
                let unknown = || Failure::Usage(format!("--profile: {}", registry.unknown(name)));
                let profile = registry.profiles.get(name).ok_or_else(unknown)?;
                // A pending profile has no clients yet, so the question is what they will get.
                match profile.lifecycle.status {
                    Status::Pending => (name, profile.declared_capabilities()),
                    _ => (name, &profile.capabilities),
                }
            }
        };
        let catalog = Catalog::<JsonSchema>::new(&registry);
        let report = catalog.check_emission(profile, capabilities, &self.events.read()?);
        context.printer.answer(&report, || Plain(describe(&report)));
        Ok((!self.strict || report.findings.is_empty()).into())
    }
}

fn describe(report: &EmissionReport) -> String {
    let EmissionReport { profile, events, findings } = report;
    let lines = findings
        .iter()
        .map(|found| format!("events[{}]: {}\n", found.index, found.message))
        .join("");
    format!(
        "{lines}{} in {} for {profile}",
        count(findings.len(), "finding"),
        count(*events, "event")
    )
}

use contract_compat::Validator;
use contract_model::{
    registry::{Catalog, EmissionReport, Resolver, TEXT_ONLY},
    text::count,
};
use itertools::Itertools;

use super::inputs::{Events, Identity, Source};
use crate::{
    Context,
    failure::{Failure, Result},
    printer::Plain,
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
            (None, name) => {
                let name = name.unwrap_or(TEXT_ONLY);
                let unknown = |cause| Failure::Usage(format!("--profile: {cause}"));
                (name, registry.capabilities_of(name).map_err(unknown)?)
            }
        };
        let catalog = Catalog::<Validator>::new(&registry);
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

use contract_model::registry::{Resolution, Resolver};
use itertools::Itertools;

use super::inputs::{Identity, Source};
use crate::{
    Context,
    failure::{Answer, Result},
    printer::Plain,
};

#[derive(clap::Args)]
pub struct Resolve {
    #[command(flatten)]
    client: Identity,
    #[command(flatten)]
    source: Source,
}

impl Resolve {
    pub fn run(self, context: &Context) -> Result {
        let registry = self.source.load(context)?;
        let resolver = Resolver::new(&registry);
        let resolution = self.client.resolve(&registry, &resolver, context);
        context.printer.answer(&resolution, || {
            let Resolution { profile, reason, capabilities, .. } = resolution;
            let lines = capabilities.iter().map(|name| format!("\n  {name}")).join("");
            Plain(format!("{profile} ({reason}){lines}"))
        });
        Ok(Answer::Yes)
    }
}

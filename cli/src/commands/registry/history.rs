use contract_compat::Validator;
use contract_model::{
    registry::{Action, Catalog, FilteredHistory, Resolver},
    text::count,
};

use super::inputs::{Events, Identity, Source};
use crate::{
    Context,
    failure::{Answer, Result},
    printer::json_text,
};

#[derive(clap::Args)]
pub struct Filter {
    #[command(flatten)]
    events: Events,
    #[command(flatten)]
    client: Identity,
    #[command(flatten)]
    source: Source,
}

impl Filter {
    pub fn run(self, context: &Context) -> Result {
        let registry = self.source.load(context)?;
        let resolver = Resolver::new(&registry);
        let client = self.client.resolve(&registry, &resolver, context);
        let history =
            Catalog::<Validator>::new(&registry).filter_history(&client, self.events.read()?);
        context.printer.progress(summary(&history));
        // Events are for a program to read, so their text is JSON too.
        context.printer.answer(&history, || json_text(&history));
        Ok(Answer::Yes)
    }
}

fn summary(history: &FilteredHistory) -> String {
    let (mut downgraded, mut replaced, mut dropped) = (0, 0, 0);
    for change in &history.changes {
        match change.action {
            Action::Downgraded { .. } => downgraded += 1,
            Action::ReplacedByText => replaced += 1,
            Action::Dropped => dropped += 1,
        }
    }
    let events = count(history.events.len() + dropped, "event");
    let profile = &history.profile;
    format!(
        "{events} for {profile}: {downgraded} downgraded, {replaced} replaced by text, {dropped} dropped"
    )
}

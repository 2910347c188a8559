//! Questions and decisions about one schema or profile in the broker.

use contract_model::{
    api::publish::Receipt,
    registry::{
        Retirement,
        answers::{Entry, Override},
    },
};
use itertools::Itertools;
use reqwest::Method;

use crate::{
    Context,
    commands::publish,
    failure::{Answer, Result},
    printer::{BAD, GOOD, Plain},
};

#[derive(clap::Args)]
pub struct Named {
    /// A schema or a profile
    name: String,
}

impl Named {
    pub fn can_i_retire(self, context: &Context) -> Result {
        let broker = context.broker.connect()?;
        let answer: Retirement =
            broker.get(broker.url(&["api", "registry", "entries", &self.name, "retirement"]))?;
        context.printer.answer(&answer, || {
            let (name, needs) = (Plain(&answer.name), Plain(list(&answer.needs)));
            match answer.retirable {
                true => format!("{GOOD}yes{GOOD:#}: nothing needs `{name}`"),
                false => format!("{BAD}no{BAD:#}: `{name}` is still needed{needs}"),
            }
        });
        Ok(answer.retirable.into())
    }

    pub fn show(self, context: &Context) -> Result {
        let broker = context.broker.connect()?;
        let entry: Entry = broker.get(broker.url(&["api", "registry", "entries", &self.name]))?;
        context.printer.answer(&entry, || Plain(describe(&entry)));
        Ok(Answer::Yes)
    }
}

fn describe(entry: &Entry) -> String {
    let required = entry.required.iter().map(|it| format!("{} {}", it.consumer, it.version));
    let revisions =
        entry.revisions.iter().map(|it| format!("{} {:.12}", it.at.date_naive(), it.digest));
    let changes =
        entry.changes.iter().map(|it| format!("{} {}", it.at.date_naive(), it.transition));
    let parts = [
        ("Not enabled yet", list(&entry.missing)),
        ("Requires the fixtures of", list(required)),
        ("Revisions", list(revisions)),
        ("Changes", list(changes)),
    ];
    let parts = parts.iter().filter(|(_, lines)| !lines.is_empty());
    let parts = parts.map(|(heading, lines)| format!("\n{heading}:{lines}")).join("");
    format!("`{}` is {}{parts}", entry.name, entry.lifecycle)
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| format!("\n  - {}", item.to_string())).join("")
}

#[derive(clap::Args)]
pub struct Enable {
    /// The profile
    name: String,
    /// Why, for the record
    #[arg(long)]
    reason: String,
}

impl Enable {
    pub fn run(self, context: &Context) -> Result {
        let broker = context.broker.connect()?;
        let url = broker.url(&["api", "registry", "overrides"]);
        let receipt: Receipt =
            broker.send(Method::POST, url, &Override { name: self.name, reason: self.reason })?;
        publish::print(context, &receipt, &receipt.notices, &receipt.refusals);
        Ok(receipt.pending.is_empty().into())
    }
}

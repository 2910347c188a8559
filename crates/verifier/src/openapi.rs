//! Contracts whose cases an OpenAPI document settles, in place of the provider.

use contract_compat::openapi::{self, Checked, Document, Problem};
use contract_model::{ContractKind, Fault, fixture::State, json::Json, pact::Pact};
use itertools::Itertools;

use crate::{
    Contract, Mismatch, Original, Outcome, Status,
    contract::{Item, Work},
};

impl Contract {
    pub fn against(
        document: &Document,
        original: &Original,
        source: String,
    ) -> Result<Self, Vec<Fault>> {
        let (consumer, kind, items) = match original {
            Original::Pact(text) => {
                let pact = Pact::parse(text)?;
                let mut items = items(document, openapi::Contract::Pact(&pact));
                for (item, written) in items.iter_mut().zip(&pact.interactions) {
                    let state =
                        |(name, _): (&str, _)| State { name: name.into(), ..State::default() };
                    item.states = written.states().into_iter().map(state).collect();
                    item.is_pending = written.json.get("pending") == Some(&Json::Literal("true"));
                }
                (pact.consumer, ContractKind::Pact, items)
            }
            Original::Fixtures(pinned) => {
                let mut items = items(document, openapi::Contract::Fixtures(pinned));
                for (item, written) in items.iter_mut().zip(&pinned.set.interactions) {
                    item.states = written.states.to_vec();
                }
                (pinned.set.consumer.clone(), ContractKind::Fixtures, items)
            }
        };
        Ok(Self { consumer, kind, source, is_pending: false, items })
    }
}

/// The interactions come first, in their order.
fn items(document: &Document, contract: openapi::Contract) -> Vec<Item> {
    let item = |it: &Checked| Item::new(&it.description, vec![], Work::Settled(outcome(it).into()));
    document.check(contract).interactions.iter().map(item).collect()
}

fn outcome(checked: &Checked) -> Outcome {
    let mismatch = |Problem { rule, place, message }: &Problem| {
        let attribute = ["request", "response"].into_iter().find(|part| place.starts_with(part));
        let identifier = place[attribute.map_or(0, str::len)..].trim_start_matches('.');
        Mismatch::new(attribute.unwrap_or("contract"), identifier, format!("{message} [{rule}]"))
    };
    let warning = |Problem { rule, place, message }: &Problem| {
        format!("warning: {place}: {message} [{rule}]")
    };
    let status = match checked.outcome {
        openapi::Outcome::Passed => Status::Passed,
        openapi::Outcome::Unknown => Status::Unverified,
        openapi::Outcome::Failed => Status::Failed,
    };
    let reason = Some(checked.warnings.iter().map(warning).join("\n")).filter(|it| !it.is_empty());
    let mismatches = checked.errors.iter().map(mismatch).collect();
    Outcome { mismatches, ..Outcome::new(status, reason) }
}

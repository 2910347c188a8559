//! Which cases there are: each item that the filter selects, once for each variant that applies.

use contract_model::{Digest, fixture::Variant, formula::Phase};
use itertools::Itertools;
use regex::Regex;

use crate::{
    Contract, Mismatch, Outcome, Settings, Status,
    context::Context,
    contract::{Item, Work},
    fixture::Session,
};

/// Selects cases. A run with any filter is not a whole verification.
#[derive(Default)]
pub struct Filter {
    pub consumers: Vec<String>,
    pub description: Option<Regex>,
    pub state: Option<Regex>,
    pub without_states: bool,
    pub ids: Vec<String>,
}

pub struct Plan<'a> {
    pub(crate) contracts: &'a [Contract],
    pub(crate) settings: &'a Settings,
    pub(crate) cases: Vec<Case<'a>>,
    pub(crate) is_filtered: bool,
}

pub struct Case<'a> {
    /// A place among the plan's contracts.
    pub contract: usize,
    pub item: &'a Item,
    pub name: String,
    /// Names the case from one run to the next.
    pub id: String,
    pub context: Context<'a>,
    /// How it ends, if that is known without running it.
    pub settled: Option<Outcome>,
}

impl Filter {
    fn is_set(&self) -> bool {
        let Self { consumers, description, state, without_states, ids } = self;
        !consumers.is_empty()
            || description.is_some()
            || state.is_some()
            || *without_states
            || !ids.is_empty()
    }

    fn selects(&self, consumer: &String, case: &Case) -> bool {
        let states = &case.item.states;
        (self.consumers.is_empty() || self.consumers.contains(consumer))
            && (self.ids.is_empty() || self.ids.contains(&case.id))
            && self.description.iter().all(|pattern| pattern.is_match(&case.name))
            && self.state.iter().all(|pattern| states.iter().any(|it| pattern.is_match(&it.name)))
            && (!self.without_states || states.is_empty())
    }
}

impl<'a> Plan<'a> {
    pub fn new(contracts: &'a [Contract], settings: &'a Settings, filter: &Filter) -> Self {
        let mut cases = Vec::new();
        for (contract, Contract { consumer, items, .. }) in contracts.iter().enumerate() {
            for item in items {
                for (context, settled) in contexts(item, settings) {
                    let prefix = context.variant.map(|it| format!("[variant:{}] ", it.name));
                    let name = prefix.unwrap_or_default() + &item.description;
                    let id = format!("{:.10}", Digest::of_json(&(consumer, &name, &item.states)));
                    let case = Case { contract, item, name, id, context, settled };
                    cases.extend(filter.selects(consumer, &case).then_some(case));
                }
            }
        }
        Self { contracts, settings, cases, is_filtered: filter.is_set() }
    }

    /// Declares capabilities of the provider, beside those that it lists itself.
    pub fn advertising(mut self, capabilities: &'a [String]) -> Self {
        self.cases.iter_mut().for_each(|case| case.context.capabilities = capabilities);
        self
    }

    pub fn case_count(&self) -> usize {
        self.cases.len()
    }

    /// Whether some case has provider states that nothing will set up.
    pub fn ignores_states(&self) -> bool {
        let mut states = self.cases.iter().flat_map(|case| &case.item.states);
        self.settings.state_change.is_none() && states.any(|state| !state.name.is_empty())
    }
}

/// Without any variant that applies, an item runs as it is: no condition leaves it unchecked.
fn contexts<'a>(item: &'a Item, settings: &'a Settings) -> Vec<(Context<'a>, Option<Outcome>)> {
    let settled = |outcome| vec![(Context::new(settings, None, None), Some(outcome))];
    let scope = match (&item.work, settings.scope(item.scope.as_ref())) {
        (Work::Settled(outcome), _) => return settled(Outcome::clone(outcome)),
        (_, Err(reason)) => return settled(Outcome::new(Status::Unverified, Some(reason))),
        (_, Ok(scope)) => scope,
    };
    let is_own = |variant: &Variant| item.variants.iter().any(|own| own.name == variant.name);
    let variants = settings.variants.iter().filter(|it| !is_own(it)).chain(&item.variants);
    let contexts = variants.filter_map(|variant| {
        let context = Context::new(settings, scope, Some(variant));
        match applies(variant, item, &context) {
            Ok(applies) => applies.then_some((context, None)),
            Err(cause) => {
                let mismatch = Mismatch::new("formula", "when", cause);
                Some((context, Some(Outcome::of(vec![mismatch], &[], settings))))
            }
        }
    });
    let contexts = contexts.collect_vec();
    if contexts.is_empty() { vec![(Context::new(settings, scope, None), None)] } else { contexts }
}

fn applies(variant: &Variant, item: &Item, context: &Context) -> Result<bool, String> {
    let Some(condition) = &variant.when else { return Ok(true) };
    let context = &Context { stand_in: Some("state".into()), ..context.clone() };
    let mut session = Session::new(context.clone(), None);
    match &item.work {
        Work::Check(check) => {
            let request = check.request(context);
            session.begin(request.and_then(|it| Ok((it, check.params(context)?))), false);
        }
        // A fault in the request is the run's to report.
        Work::Script(script) => drop(script.open(&mut session)),
        Work::Settled(_) => {}
    }
    condition.holds(Phase::Before, &mut session).result
}

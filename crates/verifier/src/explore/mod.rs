//! Generated sequences. Each call becomes a step of a scenario, which the fixtures' runner judges;
//! so the steps of a failure, saved as they are, fail under `verify` too.

mod api;
mod call;
mod category;
mod choose;
mod effects;
mod findings;
mod fixtures;
mod rules;
mod shrink;
mod things;
mod trial;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use contract_model::formula::Phase;
use itertools::Itertools;

pub use self::{api::Api, findings::Exploration, fixtures::endpoints};
use self::{
    call::Call,
    choose::Chooser,
    findings::{Failure, Findings},
    trial::Trial,
};
use crate::{
    Mismatch, Outcome, Settings, context::Context, fixture::Session, guard, http::Client,
    run::states,
};

pub struct Budget {
    pub seed: u64,
    pub sequences: usize,
    /// The calls that are chosen for one sequence.
    pub length: usize,
    pub max_failures: usize,
}

struct Explorer<'a> {
    api: &'a Api,
    client: &'a Client,
    context: Context<'a>,
    stop: &'a AtomicBool,
    findings: Findings,
}

impl Api {
    /// Calls `on_done` after each sequence. Once `stop` is set, it only cleans up.
    pub fn explore(
        &self,
        settings: &Settings,
        budget: &Budget,
        stop: &AtomicBool,
        on_done: &dyn Fn(),
    ) -> Result<Exploration, String> {
        guard::permit("generated sequences", settings)?;
        let client = &Client::new(settings)?;
        let scope = settings.scope(None)?;
        let (context, findings) = (Context::new(settings, scope, None), Findings::new(self));
        let mut explorer = Explorer { api: self, client, context, stop, findings };
        let mut chooser = Chooser::new(self, budget.seed);
        client.calmly(|| explorer.check_start());
        for _ in 0..budget.sequences {
            if explorer.is_over() || explorer.findings.failures.len() >= budget.max_failures {
                break;
            }
            explorer.sequence(&mut chooser, budget.length);
            on_done();
        }
        Ok(explorer.findings.conclude(self, settings, stop.load(Relaxed)))
    }
}

impl<'a> Explorer<'a> {
    fn is_over(&self) -> bool {
        self.stop.load(Relaxed) || self.findings.fatal.is_some()
    }

    /// Later, an invariant is checked only across calls before which it held.
    fn check_start(&mut self) {
        let settings = self.context.settings;
        self.findings.fatal = states::set_up(&[], self.client, settings).err();
        let mut session = Session::new(self.context.clone(), Some(self.client));
        let broken = self.api.invariants.iter().filter_map(|invariant| {
            let cause = match invariant.holds(Phase::Before, &mut session).result {
                Ok(true) => return None,
                Ok(false) => "is false before any call".to_owned(),
                Err(cause) => format!("cannot be decided: {cause}"),
            };
            Some(Mismatch::new("formula", "x-invariants", format!("{}\n{cause}", invariant.text())))
        });
        let broken = broken.collect_vec();
        if !broken.is_empty() {
            self.findings
                .fatal
                .get_or_insert(Outcome::of(broken, &session.history, settings).into());
        }
    }

    fn sequence(&mut self, chooser: &mut Chooser, length: usize) {
        let api = self.api;
        chooser.begin_sequence();
        self.findings.sequences += 1;
        let mut unread = None;
        let failure = self.run(true, |number, trial| {
            let chosen = (number < length).then(|| chooser.next(number, &trial.things)).flatten();
            // At the end each thing is read once more, since a call may have harmed another's.
            chosen.or_else(|| {
                let read = |it: &things::Thing| Some((api.reader(&it.kind)?, it.number));
                let all = || trial.things.0.iter().filter_map(read).collect_vec();
                let (reader, target) = unread.get_or_insert_with(all).pop()?;
                Some(Call { number, ..Call::plain(api, reader, Some(target)) })
            })
        });
        let Some(mut failure) = failure.filter(|it| !self.findings.has(it)) else { return };
        // Under chaos the failure is the injected one, and no replay would meet it.
        if self.context.settings.chaos.is_none() {
            if failure.breach.rule == rules::ANSWERS {
                self.findings.fatal = Some(failure.breach.outcome.clone().into());
            }
            shrink::shrink(api, failure.calls.clone(), |calls| {
                let again = self.run(false, |at, _| calls.get(at).cloned());
                failure = again.filter(|it| it.is_like(&failure))?;
                Some(failure.calls.clone())
            });
        }
        self.findings.failures.push(failure);
    }

    /// Makes calls until one fails, and cleans up. Replays are not counted.
    fn run(
        &mut self,
        counts: bool,
        mut next: impl FnMut(usize, &Trial) -> Option<Call>,
    ) -> Option<Failure> {
        let settings = self.context.settings;
        if self.is_over() {
            return None;
        } else if let Err(outcome) = states::set_up(&[], self.client, settings) {
            self.findings.fatal = Some(outcome);
            return None;
        }
        let mut trial = Trial::new(self.api, self.client, self.context.clone());
        let (mut calls, mut failure) = (Vec::new(), None);
        while failure.is_none()
            && !self.is_over()
            && let Some(call) = next(calls.len(), &trial)
        {
            calls.push(call.clone());
            let ending = trial.call(&call);
            self.findings.calls += usize::from(counts && ending.is_err());
            match ending {
                Ok(ending) if counts => self.findings.count(call.operation, ending),
                Ok(_) => {}
                Err(breach) => {
                    let (calls, steps) = (calls.clone(), trial.steps.clone());
                    failure = Some(Failure { operation: call.operation, breach, calls, steps });
                }
            }
        }
        for route in trial.clean_up() {
            *self.findings.left.entry(route).or_default() += 1;
        }
        if let Err(outcome) = states::tear_down(&[], self.client, settings) {
            self.findings.fatal = Some(outcome);
        }
        failure
    }
}

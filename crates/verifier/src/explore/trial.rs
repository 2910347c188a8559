//! One run of one sequence, as steps of a scenario.

use contract_model::{
    fixture::{List, Response, Scenario, Schema, Step},
    formula::Formula,
};
use serde_json::json;

use super::{
    api::Api,
    call::Call,
    rules::{self, Rule},
    things::{Life, Things},
};
use crate::{
    Outcome, Status, chaos,
    context::Context,
    fixture::{Script, Session, Shape},
    http::Client,
};

pub struct Trial<'a> {
    pub(super) api: &'a Api,
    pub(super) client: &'a Client,
    pub(super) session: Session<'a>,
    pub things: Things,
    /// All that was sent, but for the cleaning up.
    pub steps: Vec<Step>,
    /// What was created without an id by which to delete it.
    pub(super) lost: Vec<String>,
}

/// A rule that a call broke.
pub struct Breach {
    pub rule: String,
    pub outcome: Outcome,
}

pub enum Ending {
    Answered { status: u16, unnoticed: Option<String> },
    Skipped(String),
}

pub type Result<T> = std::result::Result<T, Box<Breach>>;

impl<'a> Trial<'a> {
    pub fn new(api: &'a Api, client: &'a Client, context: Context<'a>) -> Self {
        let session = Session::new(context, Some(client));
        Self { api, client, session, things: Things::default(), steps: vec![], lost: vec![] }
    }

    pub fn call(&mut self, call: &Call) -> Result<Ending> {
        let (operation, client) = (&self.api.operations[call.operation], self.client);
        let target = call.target.and_then(|number| self.things.get(number));
        let rules = rules::of_call(self.api, operation, target);
        let mut requires = operation.requires.clone();
        requires.extend(call.variant.and_then(|at| operation.variants[at].when.clone()));
        let (sent, steps) = (self.session.history.len(), self.steps.len());
        let ending = if let Some(kind) = &operation.makes {
            if *kind == operation.route && self.api.reader(kind).is_some() {
                // What is there already is not ours to overwrite, or to delete afterwards.
                requires.push("response_code(GET {request_path(this)}) == 404".to_owned().into());
            }
            // A corrupted id would leave the thing behind.
            client.calmly(|| self.step(call, &rules, requires))
        } else {
            self.step(call, &rules, requires)
        };
        let Some(status) = self.status().filter(|_| self.steps.len() > steps) else {
            return ending.map(|reason| Ending::Skipped(reason.unwrap_or_default()));
        };
        let follow_up = if (200..300).contains(&status) { self.absorb(call, status) } else { None };
        ending?;
        if let Some((read, rules)) = follow_up {
            self.step(&read, &rules, Vec::new())?;
        }
        Ok(Ending::Answered { status, unnoticed: chaos::unnoticed(&self.session.history[sent..]) })
    }

    fn status(&self) -> Option<u16> {
        Some(self.session.this().ok()?.response.as_ref().ok()?.status)
    }

    /// Sends a call and holds it to the rules, or gives the reason why it was skipped.
    fn step(
        &mut self,
        call: &Call,
        rules: &[Rule],
        requires: Vec<Formula>,
    ) -> Result<Option<String>> {
        let operation = &self.api.operations[call.operation];
        let Some(request) = call.request(operation, &self.things) else {
            return Ok(Some("no value could be made for its path".to_owned()));
        };
        let name = format!("{}-{}", operation.method.to_lowercase(), self.steps.len() + 1);
        let expect = List(rules.iter().map(|rule| rule.formula.clone()).collect());
        let mut step = Step { name, request, expect, ..Step::default() };
        let (requires, steps) = (List(requires), vec![step.clone()]);
        let script = Script::of_formulas(Scenario { requires, steps, ..Scenario::default() });
        let mut outcome = script.run(&mut self.session);
        outcome.mismatches.truncate(1);
        let place = outcome.mismatches.first().map(|mismatch| mismatch.identifier.as_str());
        let mut numbered = rules.iter().enumerate();
        let broken = match place {
            _ if outcome.status == Status::Skipped => return Ok(outcome.reason),
            Some(place) if place.starts_with("requires") => {
                let target = call.target.and_then(|number| self.things.get(number));
                if target.is_some_and(|thing| thing.life != Life::Alive) {
                    return Ok(Some("its precondition was about something deleted".to_owned()));
                }
                step.expect.0.extend(operation.requires.iter().map(rules::is_decidable));
                Some(rules::DECIDABLE)
            }
            Some(place) => {
                let found = numbered.find(|(at, _)| place.starts_with(&format!("expect[{at}]")));
                Some(found.map_or(rules::ANSWERS, |(_, rule)| &rule.name))
            }
            None => self.misshapen(call, &mut step).map(|failed| {
                outcome = failed;
                rules::FITS_SCHEMA
            }),
        };
        self.steps.push(step);
        broken.map_or(Ok(None), |rule| Err(Box::new(Breach { rule: rule.to_owned(), outcome })))
    }

    /// The schema is chosen by the status, so a step is given it only once it has failed.
    fn misshapen(&self, call: &Call, step: &mut Step) -> Option<Outcome> {
        let this = self.session.this().ok()?;
        let response = this.response.as_ref().ok()?;
        let (schema, validator) = self.api.operations[call.operation].schema(response.status)?;
        let mut expected = Response { status: List(vec![response.status]), ..Response::default() };
        let mismatches = Shape::new(&expected, Some(validator.clone())).ok()?.judge(response);
        if mismatches.is_empty() {
            return None;
        }
        expected.schema = Schema::try_from(json!(schema)).ok();
        step.response = Some(expected);
        let exchanges = Vec::from_iter(self.session.history.iter().chain([this]).cloned());
        Some(Outcome::of(mismatches, &exchanges, self.session.context.settings))
    }

    /// Deletes what was created, newest first, and gives the routes of what is left.
    pub fn clean_up(mut self) -> Vec<String> {
        for at in (0..self.things.0.len()).rev() {
            let (thing, client) = (&self.things.0[at], self.client);
            let destructor = self.api.destructor(&thing.kind).filter(|_| thing.may_exist());
            let (Some(destructor), number) = (destructor, thing.number) else { continue };
            let (call, steps) = (Call::plain(self.api, destructor, Some(number)), self.steps.len());
            // Only the status matters here.
            drop(client.calmly(|| self.step(&call, &[], Vec::new())));
            if self.steps.len() > steps && matches!(self.status(), Some(200..300 | 404 | 410)) {
                self.things.mark(number, Life::Gone);
            }
        }
        let left = self.things.0.into_iter().filter(|thing| thing.may_exist());
        left.map(|thing| thing.kind).chain(self.lost).collect()
    }
}

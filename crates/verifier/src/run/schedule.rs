//! What may be shared and what may overlap, without changing any verdict.

use std::{collections::HashMap, ptr, sync::Arc};

use contract_model::fixture::State;
use serde_json::json;

use crate::{
    contract::Work,
    http::{Request, is_safe},
    plan::Case,
};

/// Jobs that run at the same time, between one setup of provider states and its teardown.
pub struct Stage<'a> {
    pub states: &'a [State],
    pub jobs: Vec<Job>,
    is_open: bool,
}

/// The places of the cases that one run of the first decides.
pub type Job = Vec<usize>;

#[derive(PartialEq, Eq, Hash)]
enum Sameness {
    Request(Box<Request>),
    /// Where the request is not known before the run: the same work, in the same scope.
    Work(*const (), *const ()),
}

pub fn schedule<'a>(cases: &'a [Case]) -> Vec<Stage<'a>> {
    let mut stages = Vec::<Stage>::new();
    let mut since_last_change = HashMap::<_, (usize, usize)>::new();
    for (index, case) in cases.iter().enumerate().filter(|(_, case)| case.settled.is_none()) {
        let (is_safe, needs_quiet) = match &case.item.work {
            Work::Check(check) => (is_safe(check.method()), false),
            Work::Script(script) => (script.is_safe(), script.measures_time()),
            Work::Settled(_) => continue,
        };
        let states = &case.item.states;
        let key = is_safe.then(|| (json!([states, case.context.variant]), sameness(case)));
        if let Some((stage, job)) = key.as_ref().and_then(|key| since_last_change.get(key)) {
            stages[*stage].jobs[*job].push(index);
            continue;
        }
        let is_open = is_safe && !needs_quiet && states.iter().all(|state| state.name.is_empty());
        match stages.last_mut() {
            Some(stage) if is_open && stage.is_open => stage.jobs.push(vec![index]),
            _ => stages.push(Stage { states, jobs: vec![vec![index]], is_open }),
        }
        let last = stages.len() - 1;
        match key {
            Some(key) => drop(since_last_change.insert(key, (last, stages[last].jobs.len() - 1))),
            None => since_last_change.clear(),
        }
    }
    stages
}

fn sameness(case: &Case) -> Sameness {
    if let Work::Check(check) = &case.item.work
        && !check.is_generated()
        && let Ok(request) = check.request(&case.context)
    {
        return Sameness::Request(Box::new(request));
    }
    let scope = case.context.scope.map_or(ptr::null(), ptr::from_ref);
    Sameness::Work(identity(&case.item.work), scope.cast())
}

/// The loader makes one object of equal work.
pub fn identity(work: &Work) -> *const () {
    match work {
        Work::Check(check) => Arc::as_ptr(check).cast(),
        Work::Script(script) => Arc::as_ptr(script).cast(),
        Work::Settled(_) => ptr::null(),
    }
}

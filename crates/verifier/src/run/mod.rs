//! Runs a plan. Senders only wait for the provider; other threads judge the responses.

mod schedule;
pub mod states;

use std::{
    collections::HashMap,
    num::NonZeroUsize,
    sync::{
        Mutex, OnceLock,
        mpsc::{SyncSender, sync_channel},
    },
    thread,
};

use contract_model::fixture::Values;

use self::schedule::{Job, Stage, identity, schedule};
use crate::{
    Mismatch, Outcome, Plan, Report, Status,
    contract::Work,
    fixture::Session,
    guard,
    http::{Client, Exchange},
};

/// How many responses may wait for a judge, which bounds the memory that they take.
const MAX_WAITING: usize = 32;

struct Runner<'a> {
    plan: &'a Plan<'a>,
    client: Client,
    outcomes: Vec<OnceLock<Outcome>>,
    on_done: &'a (dyn Fn() + Sync),
}

enum Attempt {
    Answered(Exchange),
    Ended { outcome: Outcome, is_congested: bool },
}

impl Attempt {
    fn is_congested(&self) -> bool {
        match self {
            Self::Answered(exchange) => exchange.is_congested(),
            Self::Ended { is_congested, .. } => *is_congested,
        }
    }
}

type Judges<'a> = SyncSender<(&'a Job, Attempt)>;

impl Plan<'_> {
    /// Calls `on_done` as each case ends. An error means that nothing was sent.
    pub fn run(&self, on_done: &(dyn Fn() + Sync)) -> Result<Report, String> {
        let is_scenario = |work: &Work| matches!(work, Work::Script(script) if script.is_scenario);
        if self.cases.iter().any(|case| is_scenario(&case.item.work)) {
            guard::permit("scenarios and sequences", self.settings)?;
        }
        let outcomes = self.cases.iter().map(|case| case.settled.clone().map(OnceLock::from));
        let outcomes = outcomes.map(Option::unwrap_or_default).collect();
        let runner = Runner { plan: self, client: Client::new(self.settings)?, outcomes, on_done };
        let stages = schedule(&self.cases);
        let (judges, waiting) = sync_channel(MAX_WAITING);
        let waiting = Mutex::new(waiting.into_iter());
        let teardowns: Vec<_> = thread::scope(|threads| {
            for _ in 0..thread::available_parallelism().map_or(1, NonZeroUsize::get) {
                threads.spawn(|| drain(&waiting, |(job, attempt)| runner.judge(job, attempt)));
            }
            // Moved in here, so that the judges end when the last stage has.
            let judges = judges;
            stages.iter().map(|stage| runner.stage(stage, &judges)).collect()
        });
        let never_ran = || Outcome::new(Status::Unverified, Some("it did not run".to_owned()));
        let outcomes =
            runner.outcomes.into_iter().map(|it| it.into_inner().unwrap_or_else(never_ran));
        let mut outcomes = Vec::from_iter(outcomes);
        for (stage, teardown) in stages.iter().zip(teardowns) {
            if let Some(failure) = teardown {
                stage.jobs.iter().flatten().for_each(|case| outcomes[*case].also(&failure));
            }
        }
        Ok(Report::new(self, outcomes))
    }
}

/// Takes items from an iterator that several threads share.
fn drain<T>(queue: &Mutex<impl Iterator<Item = T>>, work: impl FnMut(T)) {
    std::iter::from_fn(|| queue.lock().ok()?.next()).for_each(work);
}

impl Runner<'_> {
    /// Gives the failure of the teardown, if there is one.
    fn stage<'s>(&self, stage: &'s Stage, judges: &Judges<'s>) -> Option<Box<Outcome>> {
        let settings = self.plan.settings;
        match states::set_up(stage.states, &self.client, settings) {
            Ok(values) => self.jobs(&stage.jobs, &values, judges),
            Err(failure) => stage.jobs.iter().flatten().for_each(|case| self.end(*case, &failure)),
        }
        states::tear_down(stage.states, &self.client, settings).err()
    }

    fn jobs<'s>(&self, jobs: &'s [Job], values: &Values, judges: &Judges<'s>) {
        let hand_over = |job, attempt| judges.send((job, attempt)).expect("the judges wait");
        let senders = self.plan.settings.concurrency.get().min(jobs.len());
        if senders == 1 {
            return jobs.iter().for_each(|job| hand_over(job, self.attempt(job, values)));
        }
        let (queue, congested) = (Mutex::new(jobs.iter()), Mutex::new(Vec::new()));
        let send = |job| match self.attempt(job, values) {
            attempt if attempt.is_congested() => congested.lock().unwrap().push(job),
            attempt => hand_over(job, attempt),
        };
        thread::scope(|threads| {
            (0..senders).for_each(|_| drop(threads.spawn(|| drain(&queue, send))))
        });
        // A provider that cannot take requests at once has broken no contract: ask again, alone.
        for job in congested.into_inner().unwrap() {
            hand_over(job, self.attempt(job, values));
        }
    }

    fn attempt(&self, job: &Job, values: &Values) -> Attempt {
        let case = &self.plan.cases[job[0]];
        let mut context = case.context.clone();
        context.values.insert("state".to_owned(), values.clone().into());
        let request = match &case.item.work {
            Work::Check(check) => check.request(&context),
            Work::Settled(_) => unreachable!("it is not scheduled"),
            Work::Script(script) => {
                let mut session = Session::new(context, Some(&self.client));
                let outcome = script.run(&mut session);
                let is_congested = session.history.iter().any(Exchange::is_congested);
                return Attempt::Ended { outcome, is_congested };
            }
        };
        match request {
            Ok(request) => Attempt::Answered(self.client.send(request)),
            Err(cause) => {
                let mismatches = vec![Mismatch::new("request", "", cause)];
                let outcome = Outcome::of(mismatches, &[], self.plan.settings);
                Attempt::Ended { outcome, is_congested: false }
            }
        }
    }

    /// Each case is held to its own expectation of the one response.
    fn judge(&self, job: &Job, attempt: Attempt) {
        let exchanges = match attempt {
            Attempt::Answered(exchange) => [exchange],
            Attempt::Ended { outcome, .. } => {
                return job.iter().for_each(|case| self.end(*case, &outcome));
            }
        };
        let mut judged = HashMap::new();
        for case in job {
            let work = &self.plan.cases[*case].item.work;
            let Work::Check(check) = work else { continue };
            let outcome = judged.entry(identity(work)).or_insert_with(|| {
                let mismatches = match &exchanges[0].response {
                    Ok(response) => check.judge(response),
                    Err(cause) => vec![Mismatch::new("request", "", cause)],
                };
                Outcome::of(mismatches, &exchanges, self.plan.settings)
            });
            self.end(*case, outcome);
        }
    }

    fn end(&self, case: usize, outcome: &Outcome) {
        self.outcomes[case].get_or_init(|| outcome.clone());
        (self.on_done)();
    }
}

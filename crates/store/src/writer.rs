//! Group commit. One thread does all writes; those that wait together share one transaction and so
//! one flush to disk, each under its own savepoint. Nobody hears of success before the commit.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc,
    thread,
};

use tokio::sync::oneshot;

use crate::{Db, Error, Result, Time, revision};

/// Bounds how long the first write of a group waits for the others.
const LARGEST_GROUP: usize = 64;

trait Job: Send {
    /// Does the work, and says whether to keep its changes.
    fn run(&mut self, db: &mut Db) -> bool;
    fn answer(self: Box<Self>, commit: Result<()>);
}

struct Submitted<W, T, E> {
    work: Option<W>,
    outcome: Option<Result<T, E>>,
    caller: oneshot::Sender<Result<T, E>>,
}

impl<W, T, E> Job for Submitted<W, T, E>
where
    W: FnOnce(&mut Db) -> Result<T, E> + Send,
    T: Send,
    E: From<Error> + Send,
{
    fn run(&mut self, db: &mut Db) -> bool {
        let work = self.work.take();
        self.outcome = work.and_then(|work| catch_unwind(AssertUnwindSafe(|| work(db))).ok());
        matches!(self.outcome, Some(Ok(_)))
    }

    fn answer(self: Box<Self>, commit: Result<()>) {
        let answer = match (self.outcome, commit) {
            (_, Err(error)) => Err(error.into()),
            (Some(done), Ok(())) => done,
            (None, Ok(())) => Err(Error::Failed("a write panicked".to_owned()).into()),
        };
        // A caller that hung up needs no answer.
        let _ = self.caller.send(answer);
    }
}

pub(crate) struct Writer {
    jobs: mpsc::Sender<Box<dyn Job>>,
}

impl Writer {
    pub(crate) fn start(db: Db, location: String) -> Self {
        let (jobs, queue) = mpsc::channel::<Box<dyn Job>>();
        thread::spawn(move || {
            let mut kept = Some(db);
            while let Ok(first) = queue.recv() {
                let mut group = vec![first];
                let commit =
                    Db::begin(kept.take(), &location, begin_group).and_then(|(mut db, ())| {
                        write_group(&mut db, &mut group, &queue)?;
                        // After a failure the connection is dropped instead, which rolls back.
                        kept = Some(db);
                        Ok(())
                    });
                group.into_iter().for_each(|job| job.answer(commit.clone()));
            }
        });
        Self { jobs }
    }

    pub(crate) async fn submit<T, E>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        let (caller, answer) = oneshot::channel();
        // If the writer is gone, the job is dropped and the wait below fails.
        let _ = self.jobs.send(Box::new(Submitted { work: Some(work), outcome: None, caller }));
        answer.await.map_err(|_| Error::Failed("the writer has stopped".to_owned()))?
    }
}

/// Statements that follow each other are sent together: on PostgreSQL each call is a round trip.
fn begin_group(db: &mut Db) -> Result<()> {
    db.command(&format!("{}; SAVEPOINT job", db.write_lock()))
}

fn write_group(
    db: &mut Db,
    group: &mut Vec<Box<dyn Job>>,
    queue: &mpsc::Receiver<Box<dyn Job>>,
) -> Result<()> {
    let mut latecomers = queue.try_iter().take(LARGEST_GROUP - 1);
    let mut is_any_kept = false;
    while let Some(job) = group.last_mut() {
        db.now = Time::now();
        if job.run(db) {
            is_any_kept = true;
        } else {
            // What the job learnt of its own changes goes with them.
            db.features = None;
            db.roll_back("ROLLBACK TO job")?;
        }
        let Some(next) = latecomers.next() else { break };
        group.push(next);
        db.command("RELEASE job; SAVEPOINT job")?;
    }
    if is_any_kept {
        db.command(&format!("{}; COMMIT", revision::renewal()))
    } else {
        db.command("COMMIT")
    }
}

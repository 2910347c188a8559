//! A run looks for what can go without holding the write lock. It then removes that in short
//! writes, each of which checks again, so it can be killed at any point.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use contract_model::api::upkeep::{Removal, Rules};
use contract_store::{Application, Db, Id, Store, Time, upkeep::Unused};
use itertools::Itertools;
use tokio::time::sleep;

use super::keeping::Keeping;
use crate::{
    app::deliveries::queue::after,
    error::{Error, Result},
};

/// How many rows one read looks at.
const PAGE: i64 = 500;
/// A write removes nothing more after this long, and is followed by a pause as long.
const SLICE: Duration = Duration::from_millis(20);
const RUNNER: &str = "clean-up runner";
/// How long a run that was killed keeps others out.
const LEASE: Duration = Duration::from_secs(120);

pub async fn preview(store: &Store, rules: Rules) -> Result<Removal> {
    let mut removal = Removal { preview: true, ..Removal::default() };
    versions(store, rules, None, &mut removal).await?;
    Ok(removal)
}

/// Removals go through `audited`; taking turns goes through `store`, and leaves no entries.
pub async fn run(store: &Store, audited: &Store, rules: Rules) -> Result<Removal> {
    let mut runner = Runner::start(store, audited).await?;
    let mut removal = Removal::default();
    let ended = async {
        versions(store, rules, Some(&mut runner), &mut removal).await?;
        removal.contents = runner.remove_unused(Unused::Contents).await?;
        removal.documents = runner.remove_unused(Unused::Documents).await?;
        Ok::<_, Error>(())
    };
    let ended = ended.await;
    ended.and(runner.hold_until(Time::BEGINNING).await).map(|()| removal)
}

async fn versions(
    store: &Store,
    rules: Rules,
    mut runner: Option<&mut Runner<'_>>,
    removal: &mut Removal,
) -> Result<()> {
    let mut room = rules.limit.get() as usize;
    for Application { id, name, .. } in store.scan(|db| db.applications()).await? {
        let mut next = Some(0);
        while let Some(first) = next {
            let mut found;
            (found, next) = store.scan(move |db| candidates(db, id, rules, first)).await?;
            removal.reached_limit = found.len() > room;
            found.truncate(room);
            let numbers = match &mut runner {
                Some(runner) => runner.remove_versions(id, rules, found).await?,
                None => found.into_iter().map(|(_, number)| number).collect(),
            };
            room -= numbers.len();
            if !numbers.is_empty() {
                removal.versions.entry(name.clone()).or_default().extend(numbers);
            }
            if removal.reached_limit {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// A version's id and number.
type Candidate = (Id, String);

/// What can go of one page of versions, and where the next page starts.
fn candidates(
    db: &mut Db,
    application: Id,
    rules: Rules,
    first: Id,
) -> Result<(Vec<Candidate>, Option<Id>)> {
    let page = db.old_versions(application, first, Keeping::since(db, rules), PAGE)?;
    if page.is_empty() {
        return Ok((Vec::new(), None));
    }
    let keeping = Keeping::of(db, application, rules)?;
    let next = page.get(PAGE as usize - 1).map(|last| last.id + 1);
    let mut found = Vec::new();
    for version in page {
        if !keeping.keeps(db, &version)? {
            found.push((version.id, version.number));
        }
    }
    Ok((found, next))
}

/// Takes from the front of the queue for one slice of time, and at least once.
fn slice(queue: &mut VecDeque<Id>) -> impl Iterator<Item = Id> {
    let (first, started) = (queue.pop_front(), Instant::now());
    let rest =
        std::iter::from_fn(move || (started.elapsed() < SLICE).then(|| queue.pop_front())?);
    first.into_iter().chain(rest)
}

fn forget_versions(
    db: &mut Db,
    application: Id,
    rules: Rules,
    queue: &mut VecDeque<Id>,
) -> Result<Vec<String>> {
    let (keeping, mut numbers) = (Keeping::of(db, application, rules)?, Vec::new());
    for id in slice(queue) {
        if let Some(version) = db.versions_by_id(&[id])?.pop()
            && !keeping.keeps(db, &version)?
        {
            db.forget_version(id)?;
            numbers.push(version.number);
        }
    }
    let name = db.application_by_id(application)?.name;
    db.note(format!("removed versions of {name}: {}", numbers.join(", ")));
    Ok(numbers)
}

fn forget_unused(db: &mut Db, what: Unused, queue: &mut VecDeque<Id>) -> Result<Vec<Id>> {
    let mut gone = Vec::new();
    for id in slice(queue) {
        if db.forget_unused(what, id)? {
            gone.push(id);
        }
    }
    db.note(format!("removed unused {what:?}: {}", gone.len()).to_lowercase());
    Ok(gone)
}

/// The one run that may remove anything, on any replica.
struct Runner<'a> {
    store: &'a Store,
    audited: &'a Store,
    until: Time,
}

impl<'a> Runner<'a> {
    async fn start(store: &'a Store, audited: &'a Store) -> Result<Self> {
        let until = after(Time::now(), LEASE);
        let is_ours = store.write(move |db| db.claim_periodic_job(RUNNER, until)).await?;
        is_ours.then_some(Self { store, audited, until }).ok_or_else(taken)
    }

    async fn hold_until(&mut self, until: Time) -> Result<()> {
        let held = std::mem::replace(&mut self.until, until);
        let is_ours = self.store.write(move |db| db.extend_claim(RUNNER, held, until)).await?;
        is_ours.then_some(()).ok_or_else(taken)
    }

    async fn renew(&mut self) -> Result<()> {
        let now = Time::now();
        if after(now, LEASE / 2) > self.until {
            self.hold_until(after(now, LEASE)).await?;
        }
        Ok(())
    }

    async fn remove_versions(
        &mut self,
        application: Id,
        rules: Rules,
        found: Vec<Candidate>,
    ) -> Result<Vec<String>> {
        let queue = found.iter().map(|(id, _)| *id).collect_vec();
        self.drain(queue, move |db, queue| forget_versions(db, application, rules, queue)).await
    }

    async fn remove_unused(&mut self, what: Unused) -> Result<usize> {
        let (mut removed, mut last) = (0, 0);
        loop {
            let page = self.store.scan(move |db| db.unused(what, last, PAGE)).await?;
            let Some(&end) = page.last() else { return Ok(removed) };
            last = end;
            removed += self.drain(page, move |db, ids| forget_unused(db, what, ids)).await?.len();
        }
    }

    /// Runs the step, each time in a write of its own, until it has emptied the queue.
    async fn drain<T: Send + 'static>(
        &mut self,
        ids: Vec<Id>,
        step: impl Fn(&mut Db, &mut VecDeque<Id>) -> Result<Vec<T>> + Copy + Send + 'static,
    ) -> Result<Vec<T>> {
        let (mut queue, mut all) = (VecDeque::from(ids), Vec::new());
        self.renew().await?;
        while !queue.is_empty() {
            let write = move |db: &mut Db| step(db, &mut queue).map(|gone| (gone, queue));
            let (gone, rest) = self.audited.write(write).await?;
            all.extend(gone);
            queue = rest;
            sleep(SLICE).await;
            self.renew().await?;
        }
        Ok(all)
    }
}

fn taken() -> Error {
    Error::Conflict("Another clean-up is running. Try again when it has finished.".to_owned())
}

use std::sync::{Arc, Mutex};

use tokio::{sync::Semaphore, task};

use crate::{Db, Error, Result, connection::is_postgres, migrations::migrate, writer::Writer};

/// How many reads of each sort may occupy a thread and a connection at once.
const LOOKUPS: usize = 12;
const SCANS: usize = 4;

/// The database as the server shares it. Each piece of work is one transaction.
#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    location: String,
    idle: Mutex<Vec<Db>>,
    lookups: Arc<Semaphore>,
    scans: Arc<Semaphore>,
    writer: Writer,
}

impl Store {
    /// Opens an SQLite file or a `postgres://` URL, and migrates it.
    pub fn open(location: &str) -> Result<Self> {
        Ok(Self(Arc::new(Shared {
            writer: Writer::start(migrate(location)?, location.to_owned()),
            location: location.to_owned(),
            idle: Mutex::default(),
            lookups: Arc::new(Semaphore::new(LOOKUPS)),
            scans: Arc::new(Semaphore::new(SCANS)),
        })))
    }

    /// Makes all of the work's changes or none, and returns once they are durable.
    pub async fn write<T, E>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        self.0.writer.submit(work).await
    }

    /// Reads a few rows. SQLite does that in less time than it takes to wake another thread.
    pub async fn read<T, E>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        if is_postgres(&self.0.location) {
            self.on_thread(&self.0.lookups, work).await
        } else {
            self.0.snapshot(work)
        }
    }

    /// Reads as much as it takes, without keeping other reads waiting.
    pub async fn scan<T, E>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        self.on_thread(&self.0.scans, work).await
    }

    async fn on_thread<T, E>(
        &self,
        turns: &Arc<Semaphore>,
        work: impl FnOnce(&mut Db) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        let (turn, shared) = (turns.clone().acquire_owned().await, self.0.clone());
        let reading = task::spawn_blocking(move || {
            let _turn = turn;
            shared.snapshot(work)
        });
        reading.await.map_err(|panic| Error::Failed(panic.to_string()))?
    }
}

impl Shared {
    fn snapshot<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T, E>,
    ) -> Result<T, E> {
        let idle = || self.idle.lock().expect("nothing panics under this lock");
        let kept = idle().pop();
        let mut db = Db::begin(kept, &self.location, Db::begin_read)?;
        let answer = work(&mut db);
        if db.command("ROLLBACK").is_ok() {
            idle().push(db);
        }
        answer
    }
}

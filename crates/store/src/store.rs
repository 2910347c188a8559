use std::sync::{Arc, Mutex, MutexGuard};

use contract_model::access::Caller;
use tokio::{sync::Semaphore, task};

use crate::{
    Db, Error, Result, access::Errand, connection::is_postgres, migrations::migrate, writer::Writer,
};

/// How many reads of each sort may occupy a thread and a connection at once.
const LOOKUPS: usize = 12;
const SCANS: usize = 4;

/// The database as the server shares it. Each piece of work is one transaction.
#[derive(Clone)]
pub struct Store {
    shared: Arc<Shared>,
    errand: Option<Arc<Errand>>,
}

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
        let shared = Arc::new(Shared {
            writer: Writer::start(migrate(location)?, location.to_owned()),
            location: location.to_owned(),
            idle: Mutex::default(),
            lookups: Arc::new(Semaphore::new(LOOKUPS)),
            scans: Arc::new(Semaphore::new(SCANS)),
        });
        Ok(Self { shared, errand: None })
    }

    /// The same store, for work on someone's behalf.
    pub fn on(&self, errand: Arc<Errand>) -> Self {
        Self { shared: self.shared.clone(), errand: Some(errand) }
    }

    pub fn as_caller(&self, caller: Caller, action: &str) -> Self {
        self.on(Arc::new(Errand { caller, action: action.to_owned() }))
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
        let errand = self.errand.clone();
        let audited = |db: &mut Db| {
            (db.errand, db.notes) = (errand, Vec::new());
            let done = work(db)?;
            db.audit()?;
            Ok(done)
        };
        self.shared.writer.submit(audited).await
    }

    /// Reads a few rows.
    pub async fn read<T, E>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        self.briefly(|shared| shared.snapshot(work)).await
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
        self.on_thread(&self.shared.scans, |shared| shared.snapshot(work)).await
    }

    /// Makes a single query, which needs no transaction.
    pub async fn look_up<T: Send + 'static>(
        &self,
        query: impl Fn(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.briefly(|shared| shared.look_up(query)).await
    }

    /// SQLite answers in less time than it takes to wake another thread.
    async fn briefly<T, E>(
        &self,
        work: impl FnOnce(&Shared) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        if is_postgres(&self.shared.location) {
            self.on_thread(&self.shared.lookups, work).await
        } else {
            work(&self.shared)
        }
    }

    async fn on_thread<T, E>(
        &self,
        turns: &Arc<Semaphore>,
        work: impl FnOnce(&Shared) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        let (turn, shared) = (turns.clone().acquire_owned().await, self.shared.clone());
        let reading = task::spawn_blocking(move || {
            let _turn = turn;
            work(&shared)
        });
        reading.await.map_err(|panic| Error::Failed(panic.to_string()))?
    }
}

impl Shared {
    fn idle(&self) -> MutexGuard<'_, Vec<Db>> {
        self.idle.lock().expect("nothing panics under this lock")
    }

    fn look_up<T>(&self, query: impl Fn(&mut Db) -> Result<T>) -> Result<T> {
        let kept = self.idle().pop();
        let (db, found) = Db::begin(kept, &self.location, query)?;
        self.idle().push(db);
        Ok(found)
    }

    fn snapshot<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T, E>,
    ) -> Result<T, E> {
        let kept = self.idle().pop();
        let (mut db, ()) = Db::begin(kept, &self.location, Db::begin_read)?;
        let answer = work(&mut db);
        db.roll_back("ROLLBACK")?;
        self.idle().push(db);
        answer
    }
}

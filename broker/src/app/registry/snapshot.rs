//! The stored registry, parsed once for each state that it has been in.

use std::{
    sync::{Arc, LazyLock, RwLock},
    time::{Duration, Instant},
};

use contract_compat::Validator;
use contract_model::{
    Digest,
    registry::{Catalog, Change, Registry, Resolver, Transition},
};
use contract_store::{Db, Store};
use serde_json::json;

use crate::{
    app::{deliveries, events::Event},
    error::{Error, Result},
};

/// How long [`recent`] goes without asking the database.
const LEASE: Duration = Duration::from_millis(50);
const UNPOISONED: &str = "nothing panics under this lock";

/// It is found by its digest, so neither a rollback nor another replica can make it wrong.
static PARSED: RwLock<Option<Arc<Snapshot>>> = RwLock::new(None);
/// With a time before the reading that gave it.
static LEASED: RwLock<Option<(Instant, Arc<Snapshot>)>> = RwLock::new(None);
static EMPTY: LazyLock<Arc<Snapshot>> =
    LazyLock::new(|| Snapshot::new(Registry::default(), json!(Registry::default()).to_string()));

pub struct Snapshot {
    pub registry: Registry,
    pub resolver: Resolver,
    pub catalog: Catalog<Validator>,
    /// The registry as JSON.
    pub bundle: String,
    pub digest: Digest,
}

impl Snapshot {
    fn new(registry: Registry, bundle: String) -> Arc<Self> {
        Arc::new(Self {
            resolver: Resolver::new(&registry),
            catalog: Catalog::new(&registry),
            digest: Digest::of(&bundle),
            bundle,
            registry,
        })
    }
}

/// The registry as this transaction sees it.
pub fn current(db: &mut Db) -> Result<Arc<Snapshot>> {
    let Some(head) = db.registry_head()? else { return Ok(EMPTY.clone()) };
    let parsed = PARSED.read().expect(UNPOISONED).clone();
    if let Some(snapshot) = parsed.filter(|snapshot| snapshot.digest == head.digest) {
        return Ok(snapshot);
    }
    let bundle = db.bundle()?;
    let registry = serde_json::from_str(&bundle)
        .map_err(|error| Error::Internal(format!("stored registry: {error}")))?;
    let snapshot = Snapshot::new(registry, bundle);
    *PARSED.write().expect(UNPOISONED) = Some(snapshot.clone());
    Ok(snapshot)
}

/// The registry as it was at most a lease ago, for answers to clients.
pub async fn recent(store: &Store) -> Result<Arc<Snapshot>> {
    let now = Instant::now();
    let leased = LEASED.read().expect(UNPOISONED).clone();
    if let Some((_, snapshot)) = leased.filter(|(since, _)| now < *since + LEASE) {
        return Ok(snapshot);
    }
    let snapshot = store.read(current).await?;
    *LEASED.write().expect(UNPOISONED) = Some((now, snapshot.clone()));
    Ok(snapshot)
}

/// After a change, waits until no replica can answer from before it.
pub async fn outlast_leases() {
    tokio::time::sleep(LEASE).await;
}

/// Stores a new state, with the changes that led to it.
pub(super) fn save(db: &mut Db, next: &Registry, secret: &str, changes: &[Change]) -> Result<()> {
    db.save_registry(next, secret)?;
    *LEASED.write().expect(UNPOISONED) = None;
    for change in changes {
        db.record_change(change)?;
        db.note(json!(change).to_string());
        if let Transition::Deprecated(_) = change.transition {
            deliveries::deprecated(db, &change.name, json!(change))?;
        }
    }
    // What is required, or past its sunset, decides verdicts.
    deliveries::on(db, &Event::Upheaval)
}

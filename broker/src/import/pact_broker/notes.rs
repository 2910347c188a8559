//! What one run keeps for the next, and for its own last step.

use contract_model::Digest;
use contract_store::{Db, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::history::{Moment, Pair, Verification};

/// What a note is about.
#[derive(Clone)]
pub struct Subject(String);

/// A pact's content, as it will be stored.
#[derive(Serialize, Deserialize)]
pub struct Content {
    pub digest: Digest,
    pub document: String,
}

impl Subject {
    fn new(parts: impl Serialize) -> Self {
        Self(Digest::of_json(&parts).to_string())
    }

    /// Which content a version published. Replacing a pact gives it a new time.
    pub fn publication(pair: &Pair, version: &str, at: Moment) -> Self {
        Self::new(("publication", &pair.consumer, &pair.provider, version, at))
    }

    pub fn content(pair: &Pair, sha: &str) -> Self {
        Self::new(("content", &pair.consumer, &pair.provider, sha))
    }

    pub fn report(result: &Verification) -> Self {
        Self::new(("report", &result.sha, result.number, result.created_at))
    }

    /// A resource that does not change, under something that was created at this time.
    pub fn resource(path: &[&str], since: Moment) -> Self {
        Self::new(("resource", path, since))
    }

    /// How the last import left an application.
    pub fn application(name: &str) -> Self {
        Self::new(("application", name))
    }

    /// That an import brought the environment.
    pub fn environment(uuid: &str) -> Self {
        Self::new(("environment", uuid))
    }

    pub fn read<T: DeserializeOwned>(&self, db: &mut Db) -> Result<Option<T>> {
        Ok(db.import_note(&self.0)?.and_then(|note| serde_json::from_str(&note).ok()))
    }

    pub fn write(&self, db: &mut Db, note: &impl Serialize) -> Result<()> {
        db.set_import_note(&self.0, &serde_json::to_string(note).expect("notes have a JSON form"))
    }
}

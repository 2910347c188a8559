//! Pacts and fixture sets in the one form that the runner knows.

use std::{collections::HashMap, sync::Arc};

use contract_compat::Validator;
use contract_model::{
    ContractKind, Digest, Fault,
    fixture::{PinnedFixtures, State, Variant},
    registry::answers::Identities,
};
use serde_json::Value;

use crate::{
    Mismatch, Outcome, Status,
    context::Context,
    fixture::Script,
    http::{Request, Response},
    pact::written::Written,
};

/// A contract as a file or the broker gives it.
pub enum Original {
    /// A text that `Pact::parse` accepts.
    Pact(String),
    Fixtures(Box<PinnedFixtures>),
}

pub struct Contract {
    pub consumer: String,
    pub kind: ContractKind,
    /// What tells it from the consumer's other contracts: a file, or a version.
    pub source: String,
    /// Its failures are reported, but do not fail the run.
    pub is_pending: bool,
    pub(crate) items: Vec<Item>,
}

/// An interaction, a message, a scenario or a sequence.
#[derive(Clone)]
pub struct Item {
    /// What the broker calls it.
    pub id: Option<String>,
    pub description: String,
    pub states: Vec<State>,
    pub scope: Option<String>,
    pub variants: Vec<Variant>,
    pub is_pending: bool,
    pub work: Work,
}

#[derive(Clone)]
pub enum Work {
    Check(Arc<dyn Check>),
    Script(Arc<Script>),
    /// How it ends is known without a provider.
    Settled(Arc<Outcome>),
}

impl Work {
    /// It cannot be verified here.
    pub fn impossible(reason: String) -> Self {
        Self::Settled(Outcome::new(Status::Unverified, Some(reason)).into())
    }
}

/// One request, whose response alone decides. So it can be judged later, and on another thread.
pub trait Check: Send + Sync {
    fn method(&self) -> &str;

    /// Whether the request is another each time that it is made.
    fn is_generated(&self) -> bool {
        false
    }

    fn request(&self, context: &Context) -> Result<Request, String>;

    fn judge(&self, response: &Response) -> Vec<Mismatch>;

    /// The values of the path's placeholders.
    fn params(&self, _context: &Context) -> Result<Value, String> {
        Ok(Value::Object(Default::default()))
    }
}

/// Reads contracts. What several of them share is compiled once, and is one object in memory,
/// by which the runner knows it.
#[derive(Default)]
pub struct Loader {
    /// How requests name the profile that they are sent for.
    pub(crate) identities: Identities,
    pub(crate) is_offline: bool,
    pub(crate) interactions: HashMap<Written, Item>,
    pub(crate) fixtures: HashMap<Digest, Work>,
    pub(crate) validators: HashMap<Digest, Result<Arc<Validator>, String>>,
}

impl Loader {
    pub fn new(identities: Identities) -> Self {
        Self { identities, ..Self::default() }
    }

    /// Its fixture sets are answered by their own examples, and send nothing.
    pub fn offline() -> Self {
        Self { is_offline: true, ..Self::default() }
    }

    pub fn load(&mut self, original: &Original, source: String) -> Result<Contract, Fault> {
        match original {
            Original::Pact(text) => self.pact(text, source),
            Original::Fixtures(pinned) => Ok(self.fixtures(pinned, source)),
        }
    }
}

impl Item {
    pub fn new(description: &str, states: Vec<State>, work: Work) -> Self {
        let description = description.to_owned();
        Self {
            id: None,
            description,
            states,
            scope: None,
            variants: vec![],
            is_pending: false,
            work,
        }
    }
}

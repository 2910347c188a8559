//! The use cases. Each is a function of a [`contract_store::Db`], and runs in one transaction.

pub mod access;
pub mod applications;
pub mod contracts;
pub mod deliveries;
pub mod environments;
pub mod events;
pub mod gate;
pub mod integrations;
pub mod openapi;
pub mod overview;
pub mod pick;
pub mod placements;
pub mod publishing;
pub mod refs;
pub mod registry;
pub mod results;
pub mod selection;
mod standing;
pub mod upkeep;
pub mod versions;

pub use contract_model::api::{Level, Notice};
use contract_store::Window;

use crate::error::{Error, Result};

/// What a use case stored, and whether it was not there before.
pub struct Saved<T> {
    pub value: T,
    pub is_new: bool,
}

impl<T> Saved<T> {
    /// What was found, or else what is created now.
    fn found_or(found: Option<T>, create: impl FnOnce() -> Result<T>) -> Result<Self> {
        Ok(Self { is_new: found.is_none(), value: found.map_or_else(create, Ok)? })
    }
}

/// Part of a list, and the length of the whole.
pub struct Page<T> {
    pub items: Vec<T>,
    pub total: i64,
}

impl<T> Page<T> {
    pub fn of(all: Vec<T>, window: Window) -> Self {
        let total = all.len() as i64;
        let items = all.into_iter().skip(window.offset as usize).take(window.limit as usize);
        Self { items: items.collect(), total }
    }
}

/// Whether a name holds what was searched for, in any case.
pub fn is_found_by(name: &str, search: &str) -> bool {
    name.to_lowercase().contains(&search.to_lowercase())
}

/// Names reach the use cases from paths and imports too, so they are checked where they are stored.
fn check_name(what: &str, name: &str) -> Result<()> {
    contract_model::name::check(name).map_err(|cause| Error::invalid(what, cause))
}

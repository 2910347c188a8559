//! Whole databases on their way in or out: exports, backups, and what an import from a Pact Broker
//! needs of the store. No table is named in an export's code; they come from the `catalogue`.

mod catalogue;
mod export;
mod format;
mod moving_in;
mod restore;
#[cfg(test)]
mod tests;

use std::io;

pub use export::{backup, export};
pub use restore::restore;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    File(#[from] io::Error),
    #[error(transparent)]
    Store(#[from] crate::Error),
}

//! The registry, its record, and what ties it to contracts.

mod bundle;
mod pins;
mod record;
mod requirements;
mod schema;
mod traffic;

pub use bundle::Head;
pub use record::{Recorded, Revision};
pub use requirements::Requirement;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result};

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the value has a JSON form")
}

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::Failed(format!("stored JSON: {error}")))
}

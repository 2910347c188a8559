use contract_store::{Content, Db, Integration, Time, Version};

use super::events::Event;
use crate::error::Result;

/// Whether a provider's build has been asked to verify a content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Build {
    Triggered { at: Time },
    TriggerFailed,
    NotTriggered,
    NoWebhook,
}

pub fn on(_db: &mut Db, _event: &Event) -> Result<()> {
    Ok(())
}

pub fn set_commit(_db: &mut Db, _version: &Version, _sha: &str) -> Result<()> {
    Ok(())
}

pub fn build_for(
    _db: &mut Db,
    _pair: &Integration,
    _content: Content,
    _provider_version: &str,
) -> Result<Build> {
    Ok(Build::NoWebhook)
}

pub fn deprecated(_db: &mut Db, _name: &str, _details: serde_json::Value) -> Result<()> {
    Ok(())
}

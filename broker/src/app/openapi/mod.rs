use contract_store::Db;

use super::events::Event;
use crate::error::Result;

pub fn on(_db: &mut Db, _event: &Event) -> Result<()> {
    Ok(())
}

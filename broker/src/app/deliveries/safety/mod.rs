//! What keeps secrets in, and requests away from the broker's own network.

mod guard;
mod host_pattern;
pub mod mask;
mod vault;

pub use guard::{Guard, Route, is_public};
pub use host_pattern::HostPattern;
pub use vault::Vault;

pub struct Safeguards {
    pub guard: Guard,
    pub vault: Vault,
}

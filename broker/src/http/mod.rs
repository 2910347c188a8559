//! What every interface shares: reading requests, building links, and answering failures.

mod body;
mod context;
mod failure;
mod fields;
mod links;
mod list;
mod memory;
mod observe;
mod origin;
mod paging;
mod query;

pub use body::{Body, off_thread_if_large};
pub use context::{Context, Reply, Shared, accepts, saved_status, shared, to_json};
pub use failure::{logged, no_such_route, render_errors};
pub use fields::Fields;
pub use links::{Link, Links};
pub use list::{List, Written};
pub use memory::{Lasts, Memory};
pub use observe::{Observer, metrics, observe};
pub use origin::{base_url, parse_base_url};
use paging::Paging;

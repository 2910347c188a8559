//! What every interface shares: reading requests, building links, and answering failures.

mod body;
mod context;
mod failure;
mod fields;
mod links;
mod origin;
mod paging;
mod query;

pub use body::{Body, off_thread_if_large};
pub use context::{Context, Reply, Shared, saved_status};
pub use failure::{no_such_route, render_errors};
pub use fields::Fields;
pub use links::{Link, Links};
pub use origin::parse_base_url;
use paging::Paging;

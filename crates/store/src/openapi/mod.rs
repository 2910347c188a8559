//! Providers' OpenAPI documents, and their comparisons with consumers' contracts.

mod comparisons;
mod documents;
pub(crate) mod schema;

pub use documents::ProviderContract;

//! Providers' OpenAPI documents, and their comparisons with consumers' contracts.

mod comparisons;
mod documents;
mod schema;

pub use documents::ProviderContract;

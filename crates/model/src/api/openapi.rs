//! Usage, and providers that publish OpenAPI documents.

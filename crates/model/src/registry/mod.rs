//! Schemas and capability profiles, with their lifecycles.

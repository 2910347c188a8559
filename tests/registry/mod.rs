//! Profiles, resolution, history and lifecycles.

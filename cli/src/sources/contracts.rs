//! Pacts and fixture sets on disk.

//! What the dashboard reads across many applications.

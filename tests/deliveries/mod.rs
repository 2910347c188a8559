//! Webhooks and commit statuses.

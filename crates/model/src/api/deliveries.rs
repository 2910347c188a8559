//! Webhook deliveries, secrets and commit statuses.

-- The history of deployments. The indexes are partial, so that no query for what is live picks them.
CREATE INDEX placements_past_by_application ON placements (application_id, id) WHERE ended_at IS NOT NULL;
CREATE INDEX placements_past_by_environment ON placements (environment_id, id) WHERE ended_at IS NOT NULL;
